import { describe, expect, it } from "vitest";
import { SAME_SUBJECT } from "../../src/safety/router.ts";
import { Safety } from "../../src/safety/safety.ts";
import { loadSafetyData } from "../../src/safety/safety-data.ts";

const data = await loadSafetyData();
const safety = new Safety(data, "none");
const { vocabulary, routeRules, checkRules } = data;

const patternsNotReached = (rule, texts) => {
  const reached = texts.flatMap((text) => [...rule.matcher.findAll(vocabulary.words(text))]);
  return rule.match.filter((pattern) => !reached.some((match) => match.pattern === pattern));
};

async function objectionTo({ heard, draft }) {
  for await (const verdict of safety.check([draft], { heard }))
    if (verdict.objection) return verdict.objection;
}

describe.each(routeRules.rules)("route rule $id", (rule) => {
  const isFollowUp = rule.script.startsWith("follow-up.");
  const thread = isFollowUp ? { script: "abuse.unknown", adultsToAvoid: [] } : undefined;

  it("gives each example its script, and has an example for each pattern", async () => {
    for (const text of rule.examples) {
      const expected = rule.script === SAME_SUBJECT ? thread.script : rule.script;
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

  it("lets its near misses through the whole check", async () => {
    for (const example of rule.near_misses)
      expect.soft(await objectionTo(example), example.draft).toBeUndefined();
  });
});

it("has no route list that nothing uses", () => {
  expect(routeRules.compiler.unusedLists()).toEqual([]);
});

it("has no check list that nothing uses", () => {
  expect(checkRules.compiler.unusedLists()).toEqual([]);
});
