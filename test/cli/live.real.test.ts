import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { HEARING_RATE, peakOf, wordsInRecording } from "../../src/speech/index.ts";
import { realEngines } from "../support/engines.ts";
import { buildBench, familyOf, PATIENCE } from "../support/live-toy.ts";

const real = await realEngines();
const [voice, hearing] = await Promise.all([real.engines.steadyVoice(), real.engines.hearing()]);

describe.runIf(process.platform === "linux")("through real arecord and aplay", () => {
  it("on a desktop at 44.1 kHz: answers after a key, shows none of the words, and stops cleanly", async () => {
    const bench = await buildBench(voice, { rate: 44_100 });
    bench.writeSettings();
    const toy = await bench.switchOn();
    await bench.shows(/computer toy/);
    toy.child.stdin.write("\n");
    await bench.say("Is a banana yellow or purple?");
    const sound = bench.sound.overhear();
    await bench.shows(/yellow/i);
    await bench.isLit(true);
    await delay(500);
    expect(await wordsInRecording(sound(), hearing)).toMatch(/yellow/i);
    // The default volume is 12 dB under the loudest. The end of the question is left out.
    expect(peakOf(sound().subarray(HEARING_RATE / 2))).toBeLessThan(0.14);
    toy.child.kill("SIGINT");
    expect(await toy.ended).toEqual({
      status: 0,
      stdout: "",
      stderr: expect.not.stringMatching(/banana|yellow|fault/i),
    });
  });

  it("as a toy at 48 kHz: does not answer itself, outlives its audio devices, and feeds the watchdog", async () => {
    const bench = await buildBench(voice);
    bench.writeSettings('wake = "phrase"');
    const toy = await bench.switchOn("--toy");
    await bench.shows(/I'm Teddy, a computer toy/);
    await expect.poll(() => bench.sysfs.read("pwm0/duty_cycle"), PATIENCE).toBeGreaterThan(1_500_000);
    await bench.isLit(true);
    await bench.say("Hello Teddy, what is your name?");
    await bench.shows(/^I'm Teddy.*first\?$/);
    await bench.isLit(true);
    await delay(3000);
    expect(bench.display.ever()).toHaveLength(2);

    await bench.sound.unplug();
    await bench.shows(/microphone isn't working.*get a grown-up now/);
    const fed = bench.init.count("WATCHDOG=1");
    await expect.poll(() => bench.init.count("WATCHDOG=1"), PATIENCE).toBeGreaterThan(fed);
    await bench.sound.plugIn();
    // Then the recorder and the player hang.
    const programs = () =>
      execFileSync("ps", ["-o", "pid=,comm=,etimes=", "--ppid", String(toy.child.pid)], { encoding: "utf8" });
    const settled = () =>
      [...programs().matchAll(/(\d+) (?:arecord|aplay) +(?![01]\b)\d+/g)].map(([, pid]) => Number(pid));
    await expect.poll(settled, PATIENCE).toHaveLength(2);
    const hung = settled();
    for (const pid of hung) process.kill(pid, "SIGSTOP");
    await expect.poll(() => settled().filter((pid) => !hung.includes(pid)), PATIENCE).toHaveLength(2);
    const sound = bench.sound.overhear();
    bench.button.tap();
    await bench.say("I found some matches in the kitchen.");
    await bench.shows(/matches.*grown-up/i);
    await bench.isLit(true);
    expect(await wordsInRecording(sound(), hearing)).toMatch(/burn you|dangerous/i);

    const family = familyOf(toy.child.pid);
    toy.child.kill("SIGTERM");
    const { status, stderr } = await toy.ended;
    expect([status, bench.init.count("READY=1")]).toEqual([0, 1]);
    expect(stderr.match(/Cannot (record from|play through)/g)).toHaveLength(2);
    expect(family.length).toBeGreaterThanOrEqual(8);
    await expect
      .poll(() =>
        family.filter((pid) =>
          /\) [^Z]/.test(existsSync(`/proc/${pid}`) ? readFileSync(`/proc/${pid}/stat`, "utf8") : ""),
        ),
      )
      .toEqual([]);
    expect([
      bench.sysfs.read("led/brightness"),
      bench.sysfs.read("pwm0/duty_cycle"),
      bench.display.now(),
    ]).toEqual([0, 0, ""]);
    expect(readdirSync(join(bench.home, "state")).sort()).toEqual([
      "clock.toml",
      "last-good-settings.toml",
      "usage.toml",
    ]);
  });

  it("as a toy with broken settings and no model: keeps the last limits through a power cut, and gives scripts", async () => {
    const bench = await buildBench(voice);
    const flags = ["--toy", "--model", "gone.gguf"];
    bench.writeSettings(
      'region = "UK"\nclock.zone = "Asia/Tokyo"\n[limits]\nquiet_from = "8pm"\nquiet_until = "7am"',
    );
    const first = await bench.switchOn(...flags);
    first.child.kill("SIGKILL");
    await first.ended;

    bench.writeSettings("age = five");
    const toy = await bench.switchOn(...flags);
    expect(toy.output.stderr).toMatch(/settings\.toml, line 1/);
    await bench.shows(/^A note for a grown-up\. My settings file/);
    bench.button.tap();
    await bench.say("Tell me a story about a rabbit.");
    await bench.shows(/quiet time.*get a grown-up now/);
    bench.button.tap();
    await bench.say("My sister swallowed a battery.");
    await bench.shows(/A battery inside the body/);

    bench.sysfs.write("temp", 95_000);
    await bench.shows(/999/);
    await bench.shows(/switching off/);
    expect((await toy.ended).status).toBe(3);
  });
});
