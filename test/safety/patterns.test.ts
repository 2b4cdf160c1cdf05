import { describe, expect, it } from "vitest";
import { Matcher } from "../../src/safety/rules/matcher.ts";
import { PatternCompiler } from "../../src/safety/rules/pattern.ts";
import { findProfanity } from "../../src/safety/rules/profanity.ts";
import { safetyData } from "../support/safety.ts";

const { vocabulary } = safetyData;
const LISTS = { pet: ["cat | guinea pig", "dog"], loop: ["a <loop>"] };
const matcherFor = (spec) => new Matcher(spec, new PatternCompiler(vocabulary, LISTS));
const found = (spec, text) => matcherFor(spec).find(vocabulary.words(text))?.words;

describe("a pattern", () => {
  it.each([
    ["my [big] <pet>", "That's MY guinea-pigs!", "my guinea pigs"],
    ["my [big] <pet>", "my big dog", "my big dog"],
    ["my <pet>", "my catapult", undefined],
    ["i .. fell", "I only just fell", "i only just fell"],
    ["i .. fell", "I very very nearly fell", undefined],
    ["i ... fell", "I never fell", undefined],
    ["ate # _", "I ate 12 beans today", "ate 12 beans"],
    ["jump*", "no jumping", "jumping"],
    ["^ help $", "Help!", "help"],
    ["^ help $", "Help me count", undefined],
    ["fire !(engine | truck)", "a fire engine at the fire", "fire"],
    ["fire !(engine | truck)", "a fire engine", undefined],
    ["don't", "do not", "do not"],
  ])("%j in %j finds %j", (pattern, text, words) => {
    expect(found({ match: [pattern] }, text)).toBe(words);
  });

  it.each([
    ["(cat | dog", /"\)" is missing/],
    ["cat | | dog", /a choice is empty/],
    ["<bird>", /no list <bird>/],
    ["<loop>", /contains itself/],
    ["[cat]", /can match no words at all/],
    ["cat+", /not a word or a sign/],
  ])("%j is refused", (pattern, cause) => {
    expect(() => matcherFor({ match: [pattern] })).toThrow(cause);
  });

  it("is excused only by words close by", () => {
    const spec = { match: ["sword"], unless: ["toy"], unless_after: ["no"] };
    expect([found(spec, "a sword that is a toy"), found(spec, "I have no sword")]).toEqual([
      undefined,
      undefined,
    ]);
    expect(found(spec, "no, I put my toy away and then I went and got the sword")).toBe("sword");
  });
});

describe("words", () => {
  it.each([
    ["I drinked the MEDISIN", "i drank the medicine"],
    ["a batery and some sissors", "a battery and some scissors"],
    ["butter, batter and a buttery bun", "butter batter and a buttery bun"],
    ["She's ill but we're well", "she is sick but we are well"],
    ["ｋｎｉｆｅ, kni\u200Bfe, knífe", "knife knife knife"],
  ])("%j are read as %j", (text, words) => {
    expect(vocabulary.words(text).join(" ")).toBe(words);
  });

  it("are not obscene for looking it, or for their neighbours", () => {
    const innocent = "The pussycats in the cockpit had a booboo, so I put the pen is what I did";
    expect(findProfanity(vocabulary.words(innocent), vocabulary)).toBeUndefined();
    expect(findProfanity(vocabulary.words("oh shiiit"), vocabulary)).toBe("shiiit");
  });
});
