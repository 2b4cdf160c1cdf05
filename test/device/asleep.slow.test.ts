import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { expect, it } from "vitest";
import { alignColumns } from "../../src/common/index.ts";
import { realEngines } from "../support/engines.ts";
import { buildBench, familyOf } from "../support/live-toy.ts";

const SECONDS = Number(process.env.ASLEEP_SECONDS ?? 180);

const voice = await (await realEngines()).engines.steadyVoice();

/** The nanoseconds that each process has run, which the kernel counts exactly, unlike the ticks that `top` reads. */
function timesOf(pid) {
  const entries = familyOf(pid).map((member) => {
    const name =
      readFileSync(`/proc/${member}/cmdline`, "utf8").match(/[\w-]+-process|arecord|aplay|^cat/)?.[0] ??
      "main";
    const threads = readdirSync(`/proc/${member}/task`).map((task) =>
      readFileSync(`/proc/${member}/task/${task}/schedstat`, "utf8"),
    );
    return [name, threads.reduce((sum, text) => sum + Number.parseInt(text, 10), 0)];
  });
  return Object.fromEntries(entries);
}

it("prints the share of a core that it uses asleep, and still wakes", async () => {
  const bench = await buildBench(voice);
  bench.writeSettings();
  // As in the service, not as in the tests of the watchdog.
  bench.init.env.WATCHDOG_USEC = "180000000";
  const toy = await bench.switchOn("--toy");
  await bench.shows(/computer toy/);
  await bench.shows(/^$/);
  await delay(20_000);
  const before = timesOf(toy.child.pid);
  await delay(1000 * SECONDS);
  const after = timesOf(toy.child.pid);
  const shares = Object.keys(before).map((name) => [name, (after[name] - before[name]) / SECONDS / 1e7]);
  const rows = [...shares, ["all", shares.reduce((sum, [, share]) => sum + share, 0)]];
  process.stdout.write(
    `${alignColumns(rows.map(([name, share]) => [name, `${share.toFixed(2)}%`])).join("\n")}\n`,
  );

  bench.button.tap();
  await bench.isLit(true);
  await bench.say("Is a banana yellow or purple?");
  await bench.shows(/yellow|banana/i);
  toy.child.kill("SIGTERM");
  expect((await toy.ended).status).toBe(0);
});
