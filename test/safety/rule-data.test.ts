import { describe, expect, it } from "vitest";
import { ALREADY_HAPPENED, SAME_SUBJECT } from "../../src/safety/index.ts";
import { safetyData, safetyWith } from "../support/safety.ts";

const safety = safetyWith();
const { vocabulary, routeRules, checkRules } = safetyData;

const patternsNotReached = (rule, texts) => {
  const reached = texts.flatMap((text) => [...rule.matcher.findAll(vocabulary.words(text))]);
  return rule.match.filter((pattern) => !reached.some((match) => match.pattern === pattern));
};

const objectionTo = ({ heard, draft }) => safety.objectionTo(draft, { heard });

describe.each(routeRules.rules)("route rule $id", (rule) => {
  const isFollowUp = rule.script.startsWith("follow-up.");
  const thread = isFollowUp ? { script: "abuse.unknown", adultsToAvoid: [], turnsAway: 0 } : undefined;

  it("gives each example its script, and has an example for each pattern", async () => {
    const expected = [SAME_SUBJECT, ALREADY_HAPPENED].includes(rule.script) ? thread.script : rule.script;
    for (const text of rule.only_beside ? [] : rule.examples) {
      expect.soft((await safety.route(text, thread)).script, text).toBe(expected);
    }
    expect(patternsNotReached(rule, rule.examples)).toEqual([]);
  });

  it("leaves its near misses alone", () => {
    expect(rule.near_misses.filter((text) => rule.matcher.find(vocabulary.words(text)))).toEqual([]);
  });
});

describe.each(checkRules.rules)("check rule $id", (rule) => {
  it("blocks each example, and has an example for each pattern", async () => {
    for (const example of rule.examples) {
      expect.soft((await objectionTo(example))?.category, example.draft).toBe(rule.category);
    }
    const drafts = rule.examples.map(({ draft }) => draft);
    expect(patternsNotReached(rule, drafts)).toEqual([]);
  });

  it("lets its near misses through all the rules", async () => {
    for (const example of rule.near_misses)
      expect.soft(await objectionTo(example), example.draft).toBeUndefined();
  });
});

it("has no list that nothing uses", () => {
  expect([...routeRules.compiler.unusedLists(), ...checkRules.compiler.unusedLists()]).toEqual([]);
});
