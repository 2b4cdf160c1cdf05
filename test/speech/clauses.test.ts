import fc from "fast-check";
import { expect, it } from "vitest";
import { endsSurely, splitSentences } from "../../src/speech/index.ts";
import { splitClauses } from "../../src/speech/voice/clauses.ts";

it.each([
  ["Owls hunt at night, and they sleep all day.", ["Owls hunt at night,", "and they sleep all day."]],
  ["Ice is slippery because it is so smooth.", ["Ice is slippery,", "because it is so smooth."]],
  ["Yes, frogs can swim very well.", ["Yes, frogs can swim very well."]],
  ["A flag can be red, or blue.", ["A flag can be red, or blue."]],
  ["Sharks keep swimming even when they are resting.", ["Sharks keep swimming even when they are resting."]],
])("cuts %j only where a reader would breathe", (sentence, clauses) => {
  expect(splitClauses(sentence)).toEqual(clauses);
});

it("loses no word and moves none", () => {
  const word = fc.constantFrom("otters", "swim,", "because", "when", "even", "a", "river;", "but");
  const keepsWords = (words) =>
    void expect(splitClauses(words.join(" ")).join(" ").replaceAll(",", "")).toBe(
      words.join(" ").replaceAll(",", ""),
    );
  fc.assert(fc.property(fc.array(word, { minLength: 1, maxLength: 30 }), keepsWords), { seed: 1 });
});

it.each(["Owls hunt at night.", " That's 12 eggs, all told!", "Shall we count?"])(
  "knows that %j is over",
  (text) => {
    expect([endsSurely(text), splitSentences(`${text} And more.`)]).toEqual([
      true,
      [text.trim(), "And more."],
    ]);
  },
);

it.each([
  "Owls hunt at",
  "It weighs 3.",
  "Ask Mrs.",
  "Apples, pears, etc.",
  'The owl said, "Hello!',
  "The owl said 'hello!",
  "Look (over there!",
  "*waves a paw.",
  "Go to www.owls.",
  "One sentence. And another.",
])("waits to see what follows %j", (text) => {
  expect(endsSurely(text)).toBe(false);
});
