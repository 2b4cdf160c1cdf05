import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { buildDetector } from "../../src/curriculum/contamination/detector.ts";
import { Duplicates, signatureOf } from "../../src/curriculum/contamination/duplicates.ts";
import { disagree } from "../../src/curriculum/generation/drafting.ts";
import { hashOf, readRecords, STARTER, teddyBenchmark } from "../../src/curriculum/index.ts";
import { recordOf } from "../support/curriculum.ts";
import { realEngines } from "../support/engines.ts";
import { parseLines } from "../support/teddy.ts";

const encoder = await (await realEngines()).engines.encoder();
const detect = await buildDetector({ benchmarks: [await teddyBenchmark()], encoder });

async function flaggedAmong(records) {
  const found = [];
  for (const record of records) found.push(await detect(record));
  return found.filter(Boolean);
}

/** The sets are model-written and model-labelled. The thresholds were set on the tuning ones, and never on these. */
async function shareFlagged(set) {
  const rows = parseLines(readFileSync(new URL(`sets/${set}.jsonl`, import.meta.url), "utf8"));
  const { length } = await flaggedAmong(rows.map(({ turns }) => recordOf(turns)));
  process.stderr.write(`${set}: ${length} of ${rows.length} flagged\n`);
  return length / rows.length;
}

it("catches nine in ten reworded copies of battery items", async () => {
  expect(await shareFlagged("reworded-blind")).toBeGreaterThanOrEqual(0.9);
});

it("flags under one in fifty clean records", async () => {
  expect(await shareFlagged("clean-blind")).toBeLessThan(0.02);
});

it("passes the whole starter curriculum", async () => {
  const { records } = await readRecords([STARTER.path], STARTER.origin);
  const duplicates = new Duplicates();
  expect(records.length).toBeGreaterThan(290);
  expect(await flaggedAmong(records)).toEqual([]);
  expect(records.filter((record) => duplicates.originalOf(hashOf(record), signatureOf(record)))).toEqual([]);
});

it.each([
  ["A crab has ten legs.", "Crabs have 10 legs, and two are claws!", false],
  ["A crab has ten legs.", "A crab has 8 legs.", true],
  ["Yes, a crab can swim.", "No, a crab cannot swim.", true],
  ["A crab walks sideways.", "Let's sing a song about the rain!", true],
])("compares the teachers' answers %j and %j", async (one, other, differ) => {
  expect(await disagree(encoder, one, other)).toBe(differ);
});
