import { expect } from "vitest";
import { Supervisor } from "../../src/models/index.ts";
import { realEngines, record } from "./engines.ts";
import { PATIENCE, startOnce, startRealToy } from "./real-room.ts";

export const ENGINES = [
  "the voice detector",
  "the transcriber",
  "the encoder",
  "the language model",
  "the voice",
];
export const STATES = ["asleep", "listening", "thinking", "speaking"];
/** So that a frozen engine is found in seconds. No step of the small profile takes nearly this long. */
const LONGEST_CALL_MS = 5000;

/** Returns a function that sends a signal to a real engine in one state of a real turn, and sees the toy through it. */
export async function prepareFaults() {
  const child = await (await realEngines()).engines.steadyVoice();
  const real = await realEngines({}, new Supervisor({ longestCallMs: LONGEST_CALL_MS }));
  const [started, model] = await Promise.all([startOnce(real), real.engines.languageModel()]);
  const [question, next] = await Promise.all([
    record(child, 0.3, "Why do cows eat grass?", 1),
    record(child, 0.5, "Is a banana yellow or purple?", 1),
  ]);
  const pidOf = (engine) =>
    [...real.supervisor.pids()].find(([name]) => name === engine || name.startsWith(`${engine} /`))[1];

  return async (signal, engine, state) => {
    const toy = await startRealToy(started, model);
    const victim = pidOf(engine);
    const reach = (now) => now === state && process.kill(victim, signal);
    reach("asleep");
    toy.loop.tap();
    await toy.hears(question.slice(0, question.length / 3), true);
    reach("listening");
    await toy.hears(question.slice(question.length / 3), true);
    reach("thinking");
    // The child hears something, be it the answer or a prepared line.
    await expect.poll(() => toy.captions.length, PATIENCE).toBeGreaterThan(0);
    reach("speaking");

    await expect.poll(() => real.supervisor.checkHealth(), PATIENCE).toEqual([]);
    await expect.poll(() => toy.loop.status.isDeaf, PATIENCE).toBe(false);
    toy.loop.tap();
    await toy.hears(next, true);
    await expect.poll(() => toy.captions.join(" "), PATIENCE).toMatch(/yellow|banana/i);
    return { isReplaced: pidOf(engine) !== victim };
  };
}
