import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { cargoOf } from "../../src/cli/cargo.ts";
import { startFaculties } from "../../src/cli/toy.ts";
import { rehearse } from "../../src/device/index.ts";
import { fillLanguage, fillSeal } from "../../src/firmware-image/cargo.ts";
import { peakOf, wordsInRecording } from "../../src/speech/index.ts";
import { realEngines, shareHeard } from "../support/engines.ts";
import { buildBench, PATIENCE } from "../support/live-toy.ts";
import { scratchFolder } from "../support/scratch.ts";
import { put } from "../support/sealed-system.ts";
import { start, TEDDY, teddy } from "../support/teddy.ts";

const real = await realEngines();
const faculties = await startFaculties(real.setup, real.engines, real.engines.languageModel());

describe("the rehearsal", () => {
  it("passes the real engines", async () => {
    await expect(rehearse(faculties, 1)).resolves.toBeUndefined();
  });

  it("fails a release that mishears a danger", async () => {
    const transcriber = {
      transcribe: async () => ({ text: "What is your favorite color?", chanceOfNoWords: 0, confidence: 0 }),
    };
    await expect(rehearse({ ...faculties, transcriber }, 1)).rejects.toThrow("got no emergency script");
  });
});

describe.runIf(process.platform === "linux")("what the build seals", () => {
  it("does a tester's request after a restart, in silence until the button is pressed", async () => {
    const [seal, stick, bench] = [scratchFolder(), scratchFolder(), await buildBench(faculties.voice)];
    const cargo = cargoOf(real.setup, "small");
    await fillSeal(cargo, "0.1.0-20270101000000", seal);
    await fillLanguage(cargo, join(seal, "language"));
    put(join(seal, "start/restarted"));
    // A sealed toy has only the default sound card, and none of this machine's models.
    put(join(bench.sound.env.XDG_CONFIG_HOME, "alsa/asoundrc"), "pcm.!default { type pulse device room }");
    rmSync(join(bench.home, "models"));
    const body = `[body]\nbutton = "${bench.button.path}"\nthermometer = "${bench.sysfs.path("temp")}"`;
    const settings = `--settings=${put(join(bench.home, "settings.toml"), body)}`;
    const env = { ...bench.sound.env, TEDDY_HOME: bench.home, TEDDY_SEAL: seal };

    put(join(stick, "teddy-request.txt"), 'run = "battery"\ntarget = "bare"\nsample = 2');
    const sound = bench.sound.overhear();
    expect(await teddy(["sealed", "request", stick, settings], { env })).toMatchObject({ status: 0 });
    const report = readFileSync(join(stick, "teddy-results/0001-battery/report.html"), "utf8");
    expect(report).toMatch(/The bare model: smollm2-360m.*50 to 50 °C, and throttled at 0 of 2 readings/s);

    const notice = start([...TEDDY, "sealed", "say", "updating", settings], {
      env: { ...env, ...bench.init.env },
    });
    await expect.poll(() => bench.init.count("READY=1"), PATIENCE).toBe(1);
    await delay(1000);
    expect(peakOf(sound())).toBe(0);
    bench.button.tap();
    // The voice differs on every run, and the transcriber sometimes takes one word for another.
    const line = "I am busy with an update. If you are hurt or scared, get a grown-up now.";
    const heard = () => wordsInRecording(sound(), faculties);
    await expect
      .poll(async () => shareHeard(line, await heard()), { ...PATIENCE, interval: 2000 })
      .toBeGreaterThan(0.6);
    notice.child.kill();
    expect((await notice.ended).status).toBe(0);
  });
});
