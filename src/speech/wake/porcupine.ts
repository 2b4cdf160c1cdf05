import { packagePath } from "../../common/index.ts";
import type { Engine, Supervisor } from "../../models/index.ts";
import { toPcm } from "../audio/samples.ts";

/** Spots a wake word in the microphone's frames, without transcribing them. */
export interface WakeWord {
  endsIn(frame: Float32Array): Promise<boolean>;
}

export interface PorcupineConfig {
  readonly accessKey: string;
  /** A `.ppn` file, trained by the maker for this platform. */
  readonly keywordPath: string;
}

/** The part of `@picovoice/porcupine-node` that Teddy uses. Its frames are the microphone's: 512 samples at 16 kHz. */
export type PorcupineClass = new (
  accessKey: string,
  keywordPaths: string[],
  sensitivities: number[],
) => { process(frame: Int16Array): number };

/** Above the default of 0.5, because wake words are trained mostly on adults. */
const SENSITIVITY = 0.65;
const LOAD_DEADLINE_MS = 60_000;
const DEADLINE_MS = 3000;

export function adaptPorcupine(
  Porcupine: PorcupineClass,
  { accessKey, keywordPath }: PorcupineConfig,
): WakeWord {
  const porcupine = new Porcupine(accessKey, [keywordPath], [SENSITIVITY]);
  return { endsIn: async (frame) => porcupine.process(toPcm(frame)) >= 0 };
}

export async function startPorcupine(supervisor: Supervisor, config: PorcupineConfig): Promise<WakeWord> {
  const engine: Engine<WakeWord> = await supervisor.start({
    name: "Porcupine",
    entry: packagePath("dist/speech/wake/porcupine-process.js"),
    config,
    loadDeadlineMs: LOAD_DEADLINE_MS,
  });
  return { endsIn: (frame) => engine.call("endsIn", [frame], DEADLINE_MS) };
}
