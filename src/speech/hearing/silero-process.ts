import { floatsOf, loadOnnx, serveEngine } from "../../models/engine.ts";
import { FRAME_MS, HEARING_RATE, joinSamples } from "../audio/samples.ts";
import { MAYBE_VOICE, type VoiceDetector } from "./voice-detector.ts";

export type SileroEngine = VoiceDetector;

const CONTEXT_SAMPLES = 64;
const STATE_SHAPE = [2, 1, 128];
/** Left to run through a long quiet, the model's state drifts and misses the next soft voice. */
const RESET_AFTER_QUIET_MS = 5000;

interface Memory {
  state: Float32Array;
  context: Float32Array;
  quietMs: number;
}

const blank = (): Memory => ({
  state: new Float32Array(STATE_SHAPE.reduce((size, side) => size * side)),
  context: new Float32Array(CONTEXT_SAMPLES),
  quietMs: 0,
});

serveEngine(async (path: string): Promise<SileroEngine> => {
  const { session, Tensor } = await loadOnnx(path, 1);
  const sr = new Tensor("int64", [BigInt(HEARING_RATE)], []);
  let memory = blank();

  async function scoreFrame(frame: Float32Array): Promise<number> {
    if (memory.quietMs >= RESET_AFTER_QUIET_MS) memory = blank();
    const input = joinSamples([memory.context, frame]);
    const outputs = await session.run({
      input: new Tensor(input, [1, input.length]),
      state: new Tensor(memory.state, STATE_SHAPE),
      sr,
    });
    const [score = 0] = floatsOf(outputs, "output");
    memory = {
      state: floatsOf(outputs, "stateN"),
      context: frame.slice(-CONTEXT_SAMPLES),
      quietMs: score < MAYBE_VOICE ? memory.quietMs + FRAME_MS : 0,
    };
    return score;
  }

  return {
    async score(frames) {
      const scores: number[] = [];
      for (const frame of frames) scores.push(await scoreFrame(frame));
      return scores;
    },
    async reset() {
      memory = blank();
    },
  };
});
