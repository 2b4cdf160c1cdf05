import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { peakOf, RecordingSink, readWav, Speaker, writeWav } from "../../src/speech/index.ts";
import { scratchFile, scratchFolder } from "../support/scratch.ts";

/** Half a second of 440 Hz at half volume, written by SoX. */
function tone(format, seconds = "0.5") {
  const path = join(scratchFolder(), "tone.wav");
  execFileSync("sox", [
    "-R",
    "-n",
    ...format.split(" "),
    path,
    "synth",
    seconds,
    "sine",
    "440",
    "vol",
    "0.5",
  ]);
  return path;
}

describe("WAV files", () => {
  it.each([
    "-r 16000 -b 16 -c 1",
    "-r 8000 -b 8 -c 1",
    "-r 44100 -b 16 -c 2",
    "-r 48000 -b 24 -c 6",
    "-r 96000 -b 32 -c 2",
    "-r 22050 -e floating-point -b 32 -c 1",
    "-r 48000 -e floating-point -b 64 -c 1",
    "-r 8000 -e u-law -c 1",
    "-r 8000 -e a-law -c 1",
  ])("hears the same tone in %s", async (format) => {
    const samples = await readWav(tone(format));
    const middle = samples.subarray(2000, 6000);
    const crossings = middle.filter((sample, i) => sample >= 0 && middle[i - 1] < 0).length;
    expect(Math.abs(samples.length - 8000)).toBeLessThan(3);
    expect(Math.abs(crossings - 110)).toBeLessThan(2);
    expect(peakOf(middle)).toBeCloseTo(0.5, 1);
  });

  it("reads back what it writes", async () => {
    const path = join(scratchFolder(), "out.wav");
    await writeWav(path, { samples: Float32Array.of(0, 0.25, -0.5), sampleRate: 16_000 });
    expect([...(await readWav(path))]).toEqual([0, 0.25, -0.5].map((value) => expect.closeTo(value, 3)));
  });

  it.each([
    [/the file is empty/, () => ""],
    [/it is not a WAV file/, () => "ID3 and then some music"],
    [/the file is cut off/, () => readFileSync(tone("-r 16000 -b 16")).subarray(0, 30)],
    [/the file is cut off/, () => readFileSync(tone("-r 16000 -b 16")).subarray(0, 9000)],
    [/over the limit of 10 minutes/, () => readFileSync(tone("-r 4000 -b 8", "601"))],
  ])("refuses with %s", async (cause, content) => {
    await expect(readWav(scratchFile("bad.wav", content()))).rejects.toThrow(cause);
  });
});

describe("the speaker", () => {
  const RATE = 1000;
  const sound = (ms, level) => new Float32Array(ms).fill(level);
  const msAt = (level) => sink.audio.samples.filter((sample) => sample === level).length;
  let sink: RecordingSink;
  let speaker: Speaker;

  beforeEach(() => {
    vi.useFakeTimers();
    sink = new RecordingSink(RATE);
    speaker = new Speaker(sink);
  });
  afterEach(() => vi.useRealTimers());

  it("keeps the device fed with silence, about 100 ms ahead", async () => {
    await vi.advanceTimersByTimeAsync(2000);
    expect(sink.audio.samples).toEqual(sound(2080, 0));
  });

  it("plays sounds with no gap, and knows how much has been heard", async () => {
    const [first, second] = [speaker.play(sound(510, 0.25)), speaker.play(sound(500, 0.5))];
    await vi.advanceTimersByTimeAsync(820);
    expect(await first.finished).toBe(true);
    expect(second.startsAt - first.startsAt).toBe(510);
    expect(second.playedMs).toBe(290);
  });

  it("goes quiet within its buffer when flushed", async () => {
    const playback = speaker.play(sound(5000, 0.5));
    await vi.advanceTimersByTimeAsync(1020);
    speaker.flush();
    await vi.advanceTimersByTimeAsync(1000);
    expect([await playback.finished, msAt(0.5)]).toEqual([false, 1100]);
  });

  it("holds its place, and loses nothing", async () => {
    speaker.play(sound(1000, 0.5));
    await vi.advanceTimersByTimeAsync(320);
    speaker.hold();
    await vi.advanceTimersByTimeAsync(5000);
    expect(msAt(0.5)).toBe(400);
    speaker.resume();
    await vi.advanceTimersByTimeAsync(1000);
    expect(msAt(0.5)).toBe(1000);
  });
});

it("writes seldom after a long quiet, never lets the device run dry, and still plays a sound whole and soon", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [sink, startedAt] = [new RecordingSink(1000), performance.now()];
  const speaker = new Speaker(sink);
  await vi.advanceTimersByTimeAsync(20_000);
  const write = vi.spyOn(sink, "write");
  for (let step = 0; step < 100; step++) {
    await vi.advanceTimersByTimeAsync(10);
    expect(sink.audio.samples.length - (performance.now() - startedAt)).toBeGreaterThan(50);
  }
  expect(write).toHaveBeenCalledTimes(10);
  const [askedAt, playback] = [performance.now(), speaker.play(new Float32Array(300).fill(0.5))];
  await vi.advanceTimersByTimeAsync(600);
  expect([await playback.finished, playback.startsAt - askedAt <= 180]).toEqual([true, true]);
  await speaker.close();
});
