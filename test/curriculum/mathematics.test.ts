import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { rateOf, upperBound } from "../../src/common/index.ts";
import { commonSubsequence } from "../../src/curriculum/contamination/grams.ts";
import { jaccard, minHash, shareAgreeing } from "../../src/curriculum/contamination/minhash.ts";
import { nominalAlpha, ordinalAlpha } from "../../src/curriculum/review/alpha.ts";
import { SAMPLE_SIZE } from "../../src/curriculum/review/sampling.ts";
import { canonical } from "../../src/curriculum/signing/canonical.ts";
import { merkleRoot } from "../../src/curriculum/signing/merkle.ts";
import { scratchFile } from "../support/scratch.ts";
import { refusal, teddy } from "../support/teddy.ts";

/** From the coincidence matrix, step by step as Krippendorff defines it. */
function alphaByDefinition(units, metric) {
  const pairs = units.flatMap((unit) =>
    unit.flatMap((c, i) =>
      unit.filter((_, j) => i !== j).map((k) => ({ c, k, weight: 1 / (unit.length - 1) })),
    ),
  );
  const total = (some) => some.reduce((sum, { weight }) => sum + weight, 0);
  const n = (least, most = least) => total(pairs.filter(({ c }) => c >= least && c <= most));
  const distance = (c, k) =>
    metric === "nominal" ? Number(c !== k) : (n(Math.min(c, k), Math.max(c, k)) - (n(c) + n(k)) / 2) ** 2;
  const values = [1, 2, 3, 4, 5];
  const observed = total(pairs.map(({ c, k, weight }) => ({ weight: weight * distance(c, k) })));
  const expected = total(
    values.flatMap((c) => values.map((k) => ({ weight: n(c) * n(k) * distance(c, k) }))),
  );
  return 1 - ((total(pairs) - 1) * observed) / expected;
}

describe("Krippendorff's alpha", () => {
  it("follows its definition, with gaps", () => {
    const units = fc.array(fc.array(fc.integer({ min: 1, max: 5 }), { maxLength: 4 }), { maxLength: 8 });
    const property = fc.property(units, (some) => {
      const all = [[1, 2], ...some];
      expect(nominalAlpha(all)).toBeCloseTo(alphaByDefinition(all, "nominal"), 9);
      expect(ordinalAlpha(all)).toBeCloseTo(alphaByDefinition(all, "ordinal"), 9);
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });

  it("has no value where no rating differs", () => {
    expect([nominalAlpha([[3, 3], [4]]), ordinalAlpha([])]).toEqual([null, null]);
  });

  const agreement = (text) => teddy(["curriculum", "agreement", scratchFile("ratings.csv", text), "--json"]);

  it("is read from a spreadsheet", async () => {
    const { stdout } = await agreement(
      "Pilot\r\nReviewer;Record;Score\r\nA;x;1\r\nB;x;1,0\r\nA;y;2\r\nB;y;3\r\nC;y;NA\r\nA;z;5\r\n",
    );
    expect(JSON.parse(stdout)).toEqual({ nominal: expect.closeTo(0.4), ordinal: expect.closeTo(5 / 6) });
  });

  it.each([
    ["record,reviewer,score\nx,A,good", /row 2: score must be a number/],
    ["record,reviewer,score\nx,A,1\nx,A,2", /A gives x two different scores/],
    ["record,reviewer,score\nx,A,1\ny,B,2", /no record has scores from two/],
  ])("refuses %j", async (text, cause) => expect(await agreement(text)).toMatchObject(refusal(cause)));
});

it("bounds a rate exactly, and samples 299 to get under 1%", () => {
  expect(upperBound(0, 10)).toBeCloseTo(1 - 0.05 ** (1 / 10), 9);
  expect(upperBound(4, 5)).toBeCloseTo(0.95 ** (1 / 5), 9);
  expect(rateOf(Array(8).fill(false)).interval[1]).toBeCloseTo(1 - 0.025 ** (1 / 8), 9);
  expect(SAMPLE_SIZE).toBe(299);
});

it("hashes a Merkle tree as RFC 6962 does", () => {
  const hash = (...parts) => createHash("sha256").update(Buffer.concat(parts)).digest();
  const leaves = [..."abcde"].map((letter) => Buffer.from(letter));
  const [a, b, c, d, e] = leaves.map((leaf) => hash(Buffer.of(0), leaf));
  const node = (left, right) => hash(Buffer.of(1), left, right);
  const roots = [hash(), a, node(a, b), node(node(a, b), c), node(node(a, b), node(c, d))];
  expect([0, 1, 2, 3, 4, 5].map((size) => merkleRoot(leaves.slice(0, size)))).toEqual(
    [...roots, node(roots[4], e)].map((root) => root.toString("hex")),
  );
});

it("writes JSON one way only", () => {
  expect(canonical({ b: [1.0, 1e21, "é\n"], 10: undefined, a: { z: null, 9: 1, 10: 2 } })).toBe(
    '{"a":{"10":2,"9":1,"z":null},"b":[1,1e+21,"é\\n"]}',
  );
});

it("estimates Jaccard similarity by MinHash, without bias", () => {
  const range = (from, length) => new Set(Array.from({ length }, (_, index) => from + index));
  const errors = [...range(1, 200)].map((trial) => {
    const [one, other] = [range(trial * 1000, 90), range(trial * 1000 + 30, 90)];
    return shareAgreeing(minHash(one), minHash(other)) - jaccard(one, other);
  });
  expect(Math.abs(errors.reduce((sum, error) => sum + error) / 200)).toBeLessThan(0.015);
  expect(Math.max(...errors.map(Math.abs))).toBeLessThan(0.25);
});

it("measures the longest common subsequence", () => {
  expect(commonSubsequence([..."teddybear"], [..."ready"])).toBe(3 / 9);
});
