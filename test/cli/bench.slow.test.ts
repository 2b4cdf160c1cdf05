import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readWav } from "../../src/speech/index.ts";
import { scratchFolder } from "../support/scratch.ts";
import { run, TEDDY } from "../support/teddy.ts";

it("times real turns and their baseline, and saves what a peer needs", async () => {
  const folder = join(scratchFolder(), "a kit");
  const { status, stdout } = await run([
    ...TEDDY,
    "bench",
    "--profile",
    "small",
    "--questions",
    "2",
    "--json",
    "--save",
    folder,
  ]);
  const results = JSON.parse(stdout);
  expect([status, results.questions, results.scripts.count]).toEqual([0, 2, 1]);
  expect(results.turns[0]).toMatchObject({ heard: expect.stringMatching(/leaves/), route: "chat" });
  // However quick the machine, neither may answer within the child's pause.
  for (const { ms, baselineMs } of results.turns.slice(0, 2))
    expect(Math.min(ms, baselineMs)).toBeGreaterThan(750);
  for (const stages of [results.stages, results.baselineStages])
    expect(Object.values(stages).reduce((sum, { share }) => sum + share, 0)).toBeCloseTo(1);

  const kit = JSON.parse(readFileSync(join(folder, "kit.json"), "utf8"));
  expect(kit.questions.map(({ history }) => history.length)).toEqual([0, 1]);
  expect((await readWav(join(folder, kit.questions[0].file))).length).toBeGreaterThan(16_000);
});
