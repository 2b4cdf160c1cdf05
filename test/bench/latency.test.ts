import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { formatResults, speakQuestions, summarize } from "../../src/bench/index.ts";
import { longConversation } from "../../src/bench/latency/questions.ts";
import { BenchRoom } from "../../src/bench/latency/room.ts";
import { STAGES, Stopwatch } from "../../src/bench/latency/stopwatch.ts";
import { collect } from "../support/fakes.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const after = async (ms, value) => {
  await vi.advanceTimersByTimeAsync(ms);
  return value;
};

const beeper = {
  sampleRate: 16_000,
  synthesize: async () => Float32Array.from({ length: 400 }, (_, i) => (i < 200 ? 0.5 : 0)),
};

it("asks at least 30 different questions, first and later, each cut at its last sound", async () => {
  const { conversations, scripted } = await speakQuestions(beeper);
  const all = conversations.flat();
  expect(new Set(all.map(({ text }) => text)).size).toBeGreaterThanOrEqual(30);
  expect([conversations.length > 1, scripted.length > 1]).toEqual([true, true]);
  expect(all[0].samples.length).toBeLessThan(200);
});

it("ends the long conversation on the question of its second turn", async () => {
  const texts = longConversation(await speakQuestions(beeper)).map(({ text }) => text);
  expect([texts.length, texts.slice(-5).reverse()]).toEqual([50, texts.slice(1, 6)]);
});

it("takes no hum for the reply, and hears the gaps between sentences and inside one", () => {
  const room = new BenchRoom();
  const sink = room.openSink(1000);
  const play = (ms, level = 0) => sink.write(new Float32Array(ms).fill(level));
  const startedAt = performance.now();
  play(100, 0.1);
  play(400);
  room.expectSentence();
  for (const [quietMs, isSentence] of [[30], [150], [700], [250, true]]) {
    if (isSentence) room.expectSentence();
    play(quietMs);
    play(100, 0.4);
  }
  expect(room.reply.firstSoundAt - startedAt).toBeCloseTo(530);
  expect(room.reply.gapsMs.map(Math.round)).toEqual([701, 251]);
});

it("divides the wait among the stages of the try that was heard", async () => {
  const stopwatch = new Stopwatch({
    transcriber: { transcribe: () => after(100) },
    model: {
      async *draft() {
        for (const ms of [400, 90, 90]) yield after(ms, "word");
      },
    },
    voice: {
      async *stream() {
        for (const ms of [120, 60]) yield after(ms);
      },
    },
  });
  const { transcriber, model, voice } = stopwatch.faculties;
  await transcriber.transcribe();
  const endedAt = performance.now();
  await after(130);
  await transcriber.transcribe();
  await after(15);
  await collect(model.draft());
  await after(10);
  await collect(voice.stream());
  await after(40);
  expect(stopwatch.stagesBetween(endedAt, performance.now())).toEqual({
    ...{ pause: 130, transcribe: 100, route: 15, read: 400 },
    ...{ write: 180, check: 10, voice: 120, speaker: 100 },
  });
});

it("compares only the model's turns, and never puts the floor under the end-of-turn wait", () => {
  const timed = (pause, write) => ({
    firstSoundMs: pause + write,
    stages: { ...Object.fromEntries(STAGES.map((stage) => [stage, 0])), pause, write },
  });
  const chat = (turn, write, gapsMs) => ({
    turn,
    teddy: { ...timed(200, write), route: "chat", gapsMs },
    baseline: timed(850, write),
  });
  const script = { ...timed(200, 0), route: "hazard", firstAudioMs: 910, gapsMs: [9000] };
  const waits = summarize({
    trials: [chat(1, 600, [300]), chat(2, 700, [1200]), chat(3, 2000, []), { turn: 4, teddy: script }],
    scripted: [script],
    long: [],
  });
  expect(waits).toMatchObject({
    ...{ questions: 3, leftOut: 1, medianMs: 900, p95Ms: 2200, baselineMedianMs: 1550, floorMs: 800 },
    scripts: { count: 1, medianMs: 110 },
    gaps: { count: 2, shareUnderASecond: 0.5 },
  });
  const text = formatResults({ ...waits, tokensPerSecond: { read: 20, write: 10 }, readyMs: 9000 }).join(
    "\n",
  );
  expect(text).toContain("Teddy takes 0.58 of the baseline, and 1.13 of the floor of 800 ms.");
});
