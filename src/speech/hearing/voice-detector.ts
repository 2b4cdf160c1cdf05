import { packagePath } from "../../common/index.ts";
import type { Engine, LocalFile, Supervisor } from "../../models/index.ts";
import type { SileroEngine } from "./silero-process.ts";

/** Scores from here up may be a voice. It is low because children's voices score lower than adults'. */
export const MAYBE_VOICE = 0.3;
/** Barks, sneezes and cries seldom stay above this. */
export const SURELY_VOICE = 0.8;
/** A voice shorter than this is a click or a bump. A quick "no" lasts twice as long. */
export const SHORTEST_VOICE_MS = 96;

export interface VoiceDetector {
  /** How likely each frame is to hold a voice, from 0 to 1. The frames follow those of the last call. */
  score(frames: readonly Float32Array[]): Promise<number[]>;
  /** The next frames are not a continuation. */
  reset(): Promise<void>;
}

const LOAD_DEADLINE_MS = 60_000;
/** A frame takes under a millisecond; the rest is for a busy board. */
const DEADLINE_MS = 3000;
const DEADLINE_PER_FRAME_MS = 10;

/** Silero, in a subprocess of its own so that listening never queues behind a heavy engine. */
export async function startSilero(supervisor: Supervisor, weights: LocalFile): Promise<VoiceDetector> {
  const engine: Engine<SileroEngine> = await supervisor.start({
    name: "the voice detector",
    entry: packagePath("dist/speech/hearing/silero-process.js"),
    config: weights.path,
    loadDeadlineMs: LOAD_DEADLINE_MS,
  });
  return {
    score: (frames) => engine.call("score", [frames], DEADLINE_MS + frames.length * DEADLINE_PER_FRAME_MS),
    reset: () => engine.call("reset", [], DEADLINE_MS),
  };
}
