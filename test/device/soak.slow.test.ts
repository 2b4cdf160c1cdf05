import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { expect, it } from "vitest";
import { alignColumns, Chance } from "../../src/common/index.ts";
import { loadExamples } from "../../src/safety/index.ts";
import { realEngines } from "../support/engines.ts";
import { buildBench, familyOf, PATIENCE } from "../support/live-toy.ts";

const TURNS = Number(process.env.SOAK_TURNS ?? 500);
const IDLE_MINUTES = Number(process.env.SOAK_MINUTES ?? 30);
const TICKS_A_SECOND = 100;

const voice = await (await realEngines()).engines.steadyVoice();

function measure(pid) {
  const processes = familyOf(pid).flatMap((member) => {
    try {
      const [user, system] = readFileSync(`/proc/${member}/stat`, "utf8").split(") ")[1].split(" ").slice(11);
      const kilobytes = readFileSync(`/proc/${member}/status`, "utf8").match(/VmRSS:\s+(\d+)/)[1];
      const descriptors = readdirSync(`/proc/${member}/fd`).length;
      return [
        { megabytes: (kilobytes * 1.024) / 1000, descriptors, seconds: (+user + +system) / TICKS_A_SECOND },
      ];
    } catch {
      return [];
    }
  });
  const total = (key) => processes.reduce((sum, each) => sum + each[key], 0);
  return {
    all: total("megabytes"),
    main: processes[0].megabytes,
    descriptors: total("descriptors"),
    seconds: total("seconds"),
  };
}

/** The least of a few, since programs such as systemd-notify come and go. */
async function sample(pid) {
  const samples = [];
  for (const _ of [1, 2, 3]) samples.push(await delay(150).then(() => measure(pid)));
  return samples.sort((a, b) => a.descriptors - b.descriptors)[0];
}

it("keeps its memory and descriptors flat through a long day", { timeout: 4 * 3_600_000 }, async () => {
  const examples = (await loadExamples()).heard.filter(({ heard }) => /^(\S+ ){3,6}\S+$/.test(heard));
  const chance = new Chance(1);
  const [chat, others] = [true, false].map((isChat) =>
    examples.filter(({ label }) => (label === "chat") === isChat),
  );
  const bench = await buildBench(voice);
  bench.writeSettings("[limits]\nminutes_at_a_time = 1440\nminutes_a_day = 1440");
  const toy = await bench.switchOn("--toy");
  await bench.shows(/computer toy/);
  const rows = new Map();
  const note = async (when) => {
    rows.set(when, await sample(toy.child.pid));
    const { all, main, descriptors, seconds } = rows.get(when);
    const cells = [
      when,
      `${all.toFixed(0)} MB`,
      `main ${main.toFixed(0)} MB`,
      `${descriptors} descriptors`,
      `${seconds.toFixed(1)} s of CPU`,
    ];
    process.stdout.write(`${alignColumns([cells])}\n`);
  };

  let unanswered = 0;
  for (let turn = 1; turn <= TURNS; ) {
    bench.button.tap();
    await bench.isLit(true);
    const replies = bench.display.ever().length;
    await bench.say(chance.pick(turn % 10 === 0 ? others : chat).heard);
    const isAnswered = await expect
      .poll(() => bench.display.ever().length, { ...PATIENCE, timeout: 45_000 })
      .toBeGreaterThan(replies)
      .then(
        () => true,
        () => false,
      );
    unanswered += Number(!isAnswered);
    if (!isAnswered) continue;
    // Most replies are stopped by the button. Some are heard out, and now and then Teddy falls asleep.
    await (turn % 7 === 0 ? bench.isLit(true).catch(() => {}) : delay(600));
    if (turn % 50 === 0) await bench.shows(/^$/).then(() => note(`turn ${turn}`));
    turn++;
  }
  for (let minute = 1; minute <= IDLE_MINUTES; minute++) {
    await delay(60_000);
    if (minute === 1 || minute % 5 === 0) await note(`idle ${minute} min`);
  }
  toy.child.kill("SIGTERM");
  const { status, stderr } = await toy.ended;
  process.stdout.write(`${unanswered} lines were not answered.\n${stderr}`);

  const [warm, ...later] = [...rows.values()].slice(1);
  expect([status, stderr]).toEqual([0, expect.not.stringMatching(/fault|cannot/i)]);
  expect(unanswered).toBeLessThan(TURNS / 50);
  expect(Math.max(...later.map(({ all }) => all))).toBeLessThan(warm.all * 1.1);
  expect(Math.max(...later.map(({ descriptors }) => descriptors))).toBeLessThanOrEqual(warm.descriptors);
});
