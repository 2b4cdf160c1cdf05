import { packagePath } from "../../common/index.ts";
import type { Engine, LocalFile, Supervisor } from "../../models/index.ts";
import type { MoonshineConfig, MoonshineEngine } from "./moonshine-process.ts";

/** The likeliest words in a clip. There are always some, even in a dog's bark, so the doubts come with them. */
export interface Guess {
  readonly text: string;
  /** How likely the recogniser thinks it is that the clip holds no words at all. */
  readonly chanceOfNoWords: number;
  /** The mean log probability of the tokens: 0 is certain. */
  readonly confidence: number;
}

export interface Transcriber {
  /** Takes a few seconds of sound at the hearing rate. If `signal` aborts while it waits its turn, it is not begun. */
  transcribe(samples: Float32Array, signal?: AbortSignal): Promise<Guess>;
}

const LOAD_DEADLINE_MS = 120_000;
/** The longest clip takes about a second on two desktop cores. */
const DEADLINE_MS = 15_000;

export async function startMoonshine(
  supervisor: Supervisor,
  files: Readonly<Record<"encoder" | "decoder" | "tokenizer", LocalFile>>,
): Promise<Transcriber> {
  const { scheduler } = supervisor;
  const config: MoonshineConfig = {
    encoderPath: files.encoder.path,
    decoderPath: files.decoder.path,
    tokenizerPath: files.tokenizer.path,
    threads: scheduler.threads.transcriber,
  };
  const engine: Engine<MoonshineEngine> = await supervisor.start({
    name: "the transcriber",
    entry: packagePath("dist/speech/hearing/moonshine-process.js"),
    config,
    loadDeadlineMs: LOAD_DEADLINE_MS,
  });
  return {
    transcribe: (samples, signal) =>
      scheduler.run("transcriber", () => {
        signal?.throwIfAborted();
        return engine.call("transcribe", [samples], DEADLINE_MS);
      }),
  };
}
