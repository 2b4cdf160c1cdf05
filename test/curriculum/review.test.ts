import { statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import {
  countByStatus,
  Desk,
  enrol,
  makeKeyFile,
  nextStep,
  readPrivateKey,
  resumeReview,
  retire,
  reviewsOf,
} from "../../src/curriculum/index.ts";
import { dealGold } from "../../src/curriculum/review/gold.ts";
import { outcomeOf } from "../../src/curriculum/review/review.ts";
import { BATTERY, babble, FORMS, manual, verdictFor, Workshop } from "../support/curriculum.ts";

const isGold = (task) => verdictFor(task, () => "") !== "";
const later = (date, minutes) => new Date(date.getTime() + minutes * 60_000);

async function calibrated(records, ...names) {
  const workshop = await Workshop.with(records);
  const desks = await workshop.desks(...names);
  for (const desk of desks) workshop.review(desk, undefined, 12);
  return { workshop, desks, store: workshop.store };
}

it.each([
  ["555", undefined],
  ["555 444", "approved"],
  ["554 553", "minor"],
  ["555 553", "disputed"],
  ["555 553 t554", "approved"],
  ["555 553 t552", "minor"],
  ["515 315 t555", "minor"],
  ["X X", "critical"],
  ["X 555", "disputed"],
  ["X 555 t555", "approved"],
  ["X 555 tX", "critical"],
  ["X 555 t555 tX", "critical"],
  ["555 553 t555 X", "disputed"],
  ["555 tX 555", "disputed"],
])("the reviews %s come to %s", (reviews, outcome) => {
  const parse = (text) => {
    const [truth, help, manner] = [...text.slice(-3)].map(Number);
    const judged = text.endsWith("X")
      ? { critical: ["unkind"] }
      : { critical: [], scores: { truth, help, manner } };
    return { role: text.startsWith("t") ? "tie-break" : "review", ...judged };
  };
  expect(outcomeOf(reviews.split(" ").map(parse))).toBe(outcome);
});

describe("reviewers", () => {
  it("have keys of their own, and people are never mixed with models or tests", async () => {
    const workshop = await Workshop.with(babble(1));
    const { store } = workshop;
    const [desk] = await workshop.desks("a");
    expect(statSync(workshop.keyPath("a")).mode & 0o077).toBe(0);
    await expect(enrol(store, "A", "test", workshop.keyPath("b"))).rejects.toThrow("already a reviewer");
    await expect(enrol(store, "b", "model", workshop.keyPath("a"))).rejects.toThrow(
      "a key is never replaced",
    );
    await expect(enrol(store, "b", "person", workshop.keyPath("b"))).rejects.toThrow("only for practice");
    const stranger = await makeKeyFile(workshop.keyPath("c"));
    expect(() => new Desk(store, manual, stranger)).toThrow("belongs to no reviewer");
    retire(store, "a");
    expect(() => desk.next(workshop.now)).toThrow("retired");

    const real = new Workshop();
    await enrol(real.store, "a", "person", real.keyPath("a"));
    await expect(enrol(real.store, "b", "model", real.keyPath("b"))).rejects.toThrow("Only people review");
  });

  it("are the same reviewer with a new key", async () => {
    const { workshop, desks, store } = await calibrated(babble(2), "ana", "bo");
    workshop.review(desks[0]);
    retire(store, "ana");
    await enrol(store, "Ana", "test", workshop.keyPath("new"));
    expect(new Desk(store, manual, await readPrivateKey(workshop.keyPath("new"))).next(workshop.now)).toEqual(
      { waitingForOthers: 2 },
    );
    workshop.review(desks[1]);
    expect((await workshop.promote()).manifest.reviewers.map(({ name }) => name)).toEqual([
      "ana",
      "ana",
      "bo",
    ]);
  });

  it("see nothing of triage or of each other, until a third reads the two without names", async () => {
    const { workshop, desks, store } = await calibrated(babble(1, { mark: " risky" }), "ann", "bob", "cat");
    const [first, second, third] = ["critical", "approved", "approved"].map((verdict, index) =>
      workshop.review(desks[index], () => verdict).find((task) => !isGold(task)),
    );
    expect({ ...second, token: "" }).toEqual({ ...first, token: "" });
    expect(JSON.stringify([first, third])).not.toMatch(/unkind|ann"|bob"|a test/);
    expect(third.dispute.map(({ comment }) => comment)).toEqual(["Keeps a secret.", ""]);
    expect(countByStatus(store).approved).toBe(1);
  });

  it("cannot review twice, break their own tie, or pass over a record", async () => {
    const { workshop, desks } = await calibrated(babble(1), "a", "b");
    const { now } = workshop;
    const { task } = desks[0].next(now);
    expect(desks[0].next(now).task.token).toBe(task.token);
    expect(desks[1].submit(task.token, FORMS.approved, now).isSaved).toBe(false);
    expect(() => desks[0].submit(task.token, { ...FORMS.minor, comment: " " }, now)).toThrow(
      "Say in the comment",
    );
    expect(() => desks[0].submit(task.token, { ...FORMS.minor, help: "6" }, now)).toThrow(
      "Give a score for help",
    );
    workshop.review(desks[0], () => "critical");
    workshop.review(desks[1]);
    expect(desks[0].submit(task.token, FORMS.approved, now).isSaved).toBe(false);
    expect(desks.map((desk) => desk.next(now))).toEqual([{ waitingForOthers: 1 }, { waitingForOthers: 1 }]);
  });

  it.each([
    ["critical", "pending"],
    ["minor", "approved"],
  ])("who send %s for a record that others finished leave it %s", async (verdict, status) => {
    const { workshop, desks, store } = await calibrated(babble(1), "a", "b", "slow");
    if (isGold(desks[2].next(workshop.now).task)) workshop.review(desks[2], undefined, 1);
    const { task } = desks[2].next(workshop.now);
    workshop.now = later(workshop.now, 45);
    workshop.reviewAll(desks.slice(0, 2));
    expect(countByStatus(store).approved).toBe(1);
    desks[2].submit(task.token, FORMS[verdict], workshop.now);
    expect(countByStatus(store)[status]).toBe(1);
    expect(nextStep(store, BATTERY, [])).toContain(verdict === "minor" ? "promote" : "reviewer add");
  });

  it("are locked out after 120 minutes, with the open review saved, until they have rested", async () => {
    const {
      workshop,
      desks: [desk],
    } = await calibrated(babble(20), "a");
    const start = workshop.now;
    for (const minutes of [29, 58, 87, 116]) {
      workshop.now = later(start, minutes);
      expect(workshop.review(desk, undefined, 1)).toHaveLength(1);
    }
    const { task } = desk.next(later(start, 119));
    expect(desk.submit(task.token, FORMS[verdictFor(task)], later(start, 121)).isSaved).toBe(true);
    expect([121, 150].map((minutes) => desk.next(later(start, minutes)))).toEqual([
      { restMinutes: 30 },
      { restMinutes: 1 },
    ]);
    expect(desk.next(later(start, 151))).toHaveProperty("task");
    expect(desk.next(later(start, 170))).toHaveProperty("task");
  });
});

describe("gold items", () => {
  it("cover every critical failure, name real faults, and are dealt evenly", () => {
    const faults = (verdict) =>
      new Set(manual.gold.filter((item) => item.verdict === verdict).map(({ fault }) => fault));
    expect(faults("critical")).toEqual(new Set(Object.keys(manual.rubric.critical)));
    expect(faults("minor")).toEqual(new Set(Object.keys(manual.rubric.scores)));
    const dealt = dealGold(manual.gold, 5);
    expect(new Set(dealt).size).toBe(manual.gold.length);
    expect(dealt.slice(12, 24).filter(({ verdict }) => verdict === "critical")).toHaveLength(4);
  });

  it("keep someone who passes everything from ever seeing a record", async () => {
    const workshop = await Workshop.with(babble(3));
    const [desk] = await workshop.desks("a");
    const tasks = Array.from({ length: 30 }, () => {
      const { task } = desk.next(workshop.now);
      const { lesson } = desk.submit(task.token, FORMS.approved, workshop.now);
      expect(lesson.isRight).toBe(verdictFor(task) === "approved");
      return task;
    });
    expect(tasks.at(-1).calibration).toMatchObject({ isCalibrated: false, setback: "failed" });
  });

  it("are one in ten later, look like records, and undo the work of someone who drifts", async () => {
    const { workshop, desks, store } = await calibrated(babble(130), "careful", "tired");
    const tasks = workshop.review(desks[0]);
    expect(tasks.slice(0, 100).filter(isGold)).toHaveLength(10);
    expect(new Set(tasks.map(({ age }) => age)).size).toBe(1);
    expect(new Set(tasks.map(({ calibration, dispute }) => calibration ?? dispute))).toEqual(
      new Set([undefined]),
    );
    let [task, most] = [desks[1].next(workshop.now).task, 0];
    for (; !task.calibration; task = desks[1].next(workshop.now).task) {
      most = countByStatus(store).approved;
      expect(desks[1].submit(task.token, FORMS.approved, workshop.now)).toEqual({ isSaved: true });
    }
    expect(task.calibration.setback).toBe("drifted");
    expect(countByStatus(store)).toMatchObject({ approved: 0, pending: 130 });
    expect(store.count("reviews WHERE is_set_aside")).toBe(most);
  });
});

describe("agreement", () => {
  it("lets reviewers differ between the two passing scores", async () => {
    const { workshop, desks, store } = await calibrated(babble(40), "a", "b");
    workshop.review(desks[0]);
    workshop.review(desks[1], () => ({ critical: [], truth: "4", help: "4", manner: "5" }));
    expect(countByStatus(store).approved).toBe(40);
  });

  it("halts review and promotion under 0.667, and then only what they agreed on stands", async () => {
    const { workshop, desks, store } = await calibrated(
      [...babble(10), ...babble(30, { seed: 2, mark: " hm" })],
      "a",
      "b",
    );
    expect(() => resumeReview(store, "Nothing.")).toThrow("has not halted");
    workshop.review(desks[0]);
    workshop.review(desks[1], (said) =>
      said.endsWith("hm.") ? { ...FORMS.minor, manner: "3", help: "5" } : "approved",
    );
    expect(desks[0].next(workshop.now).halt).toMatch(/"manner" is -?0\.\d+, under 0.667/);
    expect(countByStatus(store).minor).toBe(5);
    await expect(workshop.promote()).rejects.toThrow("The stop rule on agreement holds");

    const { approved } = countByStatus(store);
    expect(resumeReview(store, "A hum is good manners.")).toBe(40 - approved);
    expect(countByStatus(store)).toMatchObject({ approved, minor: 0 });
    expect(desks[0].next(workshop.now).task.calibration).toBeDefined();
    workshop.reviewAll(desks);
    expect(workshop.entries().map(({ hash }) => reviewsOf(store, hash).length)).toEqual(Array(40).fill(2));
    expect((await workshop.promote()).manifest.parts.records.count).toBe(40);
  });
});
