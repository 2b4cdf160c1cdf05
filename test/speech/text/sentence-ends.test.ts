import { expect, it } from "vitest";
import { endsSurely, splitSentences } from "../../../src/speech/index.ts";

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
