import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay, setImmediate } from "node:timers/promises";
import { expect, it } from "vitest";
import { packagePath } from "../../src/common/index.ts";
import { countByStatus, verifyRelease } from "../../src/curriculum/index.ts";
import { babble, Workshop } from "../support/curriculum.ts";
import { scratchFile } from "../support/scratch.ts";
import { jsonLines, start, TEDDY, teddy } from "../support/teddy.ts";

const reviewer = (workshop, name) =>
  start([
    process.execPath,
    packagePath("test/support/hasty-reviewer.mjs"),
    workshop.folder,
    workshop.keyPath(name),
  ]);
const receipts = ({ stdout }) => stdout.match(/saved/g)?.length ?? 0;

/** SQLite keeps a journal only while it is writing. */
async function killInMidWrite({ child, ended }, { folder }) {
  const journal = join(folder, "curriculum.sqlite-journal");
  while (child.exitCode === null) {
    if (existsSync(journal)) {
      child.kill("SIGSTOP");
      await delay(20);
      if (existsSync(journal)) break;
      child.kill("SIGCONT");
    }
    await setImmediate();
  }
  child.kill("SIGKILL");
  expect(existsSync(journal)).toBe(true);
  return ended;
}

it("loses nothing of reviewers who work at once", async () => {
  const workshop = await Workshop.with(babble(40));
  const desks = await workshop.desks("a", "b", "c");
  const ended = await Promise.all(["a", "b", "c"].map((name) => reviewer(workshop, name).ended));
  expect(ended.map(({ stderr }) => stderr)).toEqual(["", "", ""]);
  expect(desks.map(({ reviewer }) => workshop.store.count("reviews WHERE reviewer = ?", reviewer))).toEqual(
    ended.map(receipts),
  );
  workshop.reviewAll(desks);
  expect(countByStatus(workshop.store).approved).toBe(40);
  expect(workshop.store.count("reviews WHERE role = 'review'")).toBe(80);
});

it("loses no saved review to a kill in mid-write", async () => {
  const workshop = await Workshop.with(babble(60));
  const desks = await workshop.desks("a", "b");
  let saved = 0;
  for (const name of ["a", "b", "a", "b"]) {
    const running = reviewer(workshop, name);
    await expect.poll(() => receipts(running.output), { timeout: 60_000, interval: 5 }).toBeGreaterThan(7);
    saved += receipts(await killInMidWrite(running, workshop));
    expect(workshop.store.count("reviews")).toBe(saved);
  }
  workshop.reviewAll(desks);
  const { out, trust } = await workshop.promote();
  expect((await verifyRelease(out, trust)).records).toHaveLength(60);
});

it("has none of an import that was killed, and all of it the next time", async () => {
  const workshop = await Workshop.with(babble(3));
  const args = [
    "curriculum",
    "import",
    scratchFile("a.jsonl", jsonLines(babble(5000, { seed: 2 }))),
    `--curriculum=${workshop.folder}`,
  ];
  await killInMidWrite(start([...TEDDY, ...args]), workshop);
  expect([workshop.store.count("records"), workshop.store.value("PRAGMA integrity_check")]).toEqual([
    3,
    "ok",
  ]);
  expect((await teddy(args)).stdout).toBe("Imported 5000 records as the batch a.\n");
});
