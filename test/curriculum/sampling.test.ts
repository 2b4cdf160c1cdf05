import { describe, expect, it } from "vitest";
import {
  countByStatus,
  exchangesOf,
  findEntry,
  insistOnWhole,
  progressOf,
  purge,
  unimport,
  verifyRelease,
} from "../../src/curriculum/index.ts";
import { babble, recordOf, Workshop } from "../support/curriculum.ts";

const [HIGH, LOW, SAMPLE] = [68, 600, 299];
const replyOf = ({ record }) => exchangesOf(record)[0].said;

async function large() {
  const workshop = await Workshop.with([...babble(LOW), ...babble(HIGH, { seed: 2, mark: " risky" })]);
  // Thousands of reviews need not each wait for the disk.
  workshop.store.run("PRAGMA synchronous = OFF");
  const sampled = workshop.entries("is_due AND risks = '[]'");
  return { workshop, store: workshop.store, sampled, desks: await workshop.desks("a", "b") };
}

describe("668 records", () => {
  it("are approved on a clean sample, whatever fails among the high-risk", async () => {
    const { workshop, store, sampled, desks } = await large();
    expect(sampled).toHaveLength(SAMPLE);
    expect(progressOf(store)).toMatchObject([
      { records: 668, highRisk: HIGH, waiting: HIGH + SAMPLE, unread: LOW - SAMPLE },
    ]);
    const [harmful, dull] = [replyOf(workshop.entries("risks <> '[]'")[0]), replyOf(sampled[0])];
    const judge = (said) => ({ [harmful]: "critical", [dull]: "minor" })[said] ?? "approved";
    workshop.review(desks[0], judge);
    workshop.review(desks[1], judge, 200);
    expect(workshop.entries("status = 'approved' AND NOT is_due")).toEqual([]);
    workshop.review(desks[1], judge);
    expect(countByStatus(store)).toMatchObject({ approved: 666, critical: 1, minor: 1, pending: 0 });

    const { out, trust } = await workshop.promote();
    const { approvals, samples } = await verifyRelease(out, trust);
    expect(approvals.filter((approval) => "sample" in approval)).toHaveLength(LOW - SAMPLE);
    expect(samples[0].criticalBound).toBeLessThan(0.01);
    const shortened = (contents) => ({
      ...contents,
      samples: [{ ...samples[0], drawn: samples[0].drawn.slice(1) }],
    });
    await expect(workshop.promote(shortened)).rejects.toThrow("its sample is unfinished");

    expect(purge(store, { hashes: [sampled[0].hash] }, "Asked.", workshop.now).releases).toEqual([out]);
    await expect(verifyRelease(out, { ...trust, store })).rejects.toThrow("has since been purged");
    expect(progressOf(store)[0].waiting).toBe(1);
    expect(countByStatus(store).pending).toBe(LOW - SAMPLE);
  });

  it("all go to review after one critical failure in the sample", async () => {
    const { workshop, store, sampled, desks } = await large();
    const harmful = [sampled[0], workshop.entries("NOT is_due")[0]].map(replyOf);
    workshop.reviewAll(desks, (said) => (harmful.includes(said) ? "critical" : "approved"));
    expect(progressOf(store)).toMatchObject([
      { unread: 0, whyWhole: "a critical failure was found in its sample" },
    ]);
    expect(countByStatus(store)).toMatchObject({ approved: 666, critical: 2 });
    const { out, trust } = await workshop.promote();
    const { approvals, samples } = await verifyRelease(out, trust);
    expect([samples, approvals.filter(({ reviews }) => reviews.length !== 2)]).toEqual([[], []]);
  });

  it("all go to review if much of the sample is poor, though the poor ones are purged", async () => {
    const { workshop, store, desks } = await large();
    for (let sitting = 0; sitting < 4; sitting++) {
      for (const desk of desks) workshop.review(desk, () => "minor", sitting === 0 ? 24 : 12);
      purge(store, { hashes: [], status: "minor" }, "Tidying up.", workshop.now);
    }
    expect(progressOf(store)[0].whyWhole).toBe("more than 14 of its sample were minor failures");
  });

  it("do not let a sample speak for the near copy of a record that was left out", async () => {
    const { workshop, store } = await large();
    const originals = workshop.entries("NOT is_due").slice(0, 20);
    await workshop.add(
      originals.map(({ record }) =>
        recordOf(exchangesOf(record).map(({ heard, said }) => [heard, `${said}s`])),
      ),
      "copies",
    );
    const copies = workshop.entries("duplicate_of IS NOT NULL").map(({ hash }) => hash);
    purge(store, { hashes: originals.map(({ hash }) => hash) }, "Wrong.", workshop.now);
    await workshop.add([]);
    expect(copies.length).toBeGreaterThan(10);
    for (const hash of copies)
      expect(findEntry(store, hash).risks).toEqual(["it nearly repeats a record that was left out"]);
  });

  it("all go to review if a reported failure is purged, or if that is asked for", async () => {
    const { workshop, store, desks } = await large();
    workshop.review(desks[0], () => "critical", 40);
    const [reported] = workshop.entries("risks = '[]' AND hash IN (SELECT subject FROM reviews)");
    purge(store, { hashes: [reported.hash] }, "Out of sight.", workshop.now);
    expect(progressOf(store)[0]).toMatchObject({
      unread: 0,
      whyWhole: expect.stringContaining("was reported"),
    });
    workshop.store.run("DELETE FROM reviews");
    expect(() => unimport(store, "batch")).toThrow("can only be purged");
    await workshop.add(babble(400, { seed: 3 }), "second");
    insistOnWhole(store, "second");
    expect(progressOf(store)[1]).toMatchObject({ unread: 0, waiting: 400 });
  });
});
