import { packagePath, sha256Of } from "../../common/index.ts";
import type { Engine, LocalFile, Supervisor } from "../../models/index.ts";
import { spokenForm } from "../text/spoken-form.ts";
import { splitClauses } from "./clauses.ts";
import { readPiperConfig } from "./piper-config.ts";
import type { PiperEngine, PiperEngineConfig } from "./piper-process.ts";

export interface Voice {
  readonly sampleRate: number;
  /** Differs whenever the sound would, so it can name a cache. */
  readonly id: string;
  /** One sentence as written, digits and all, with a short pause after it. */
  synthesize(sentence: string): Promise<Float32Array>;
  /** The same in pieces, of which the first comes sooner. The tune is a little less smooth. */
  synthesizeByClause(sentence: string): AsyncIterable<Float32Array>;
}

/** How long each sound lasts, beside the voice's own habit. */
const STRETCH = { slow: 1.2, normal: 1, quick: 0.88 } as const;
export type Pace = keyof typeof STRETCH;

export interface Manner {
  readonly pace?: Pace;
  /** With none of the voice's usual chance, so that a sentence sounds the same every time. */
  readonly isSteady?: boolean;
}

const PAUSE_AFTER_MS = { sentence: 200, clause: 40 };
const LOAD_DEADLINE_MS = 120_000;
/** Twice the time that it takes to say, since a high-quality voice on one core is no faster than speech. */
const deadlineFor = (text: string): number => 6000 + 140 * text.length;

export async function startPiper(
  supervisor: Supervisor,
  files: Readonly<Record<"weights" | "config", LocalFile>>,
  { pace = "normal", isSteady = false }: Manner = {},
): Promise<Voice> {
  const { scheduler } = supervisor;
  const piper = await readPiperConfig(files.config.path);
  const config: PiperEngineConfig = {
    modelPath: files.weights.path,
    piper: isSteady ? { ...piper, inference: { ...piper.inference, noise_scale: 0, noise_w: 0 } } : piper,
    stretch: STRETCH[pace],
    threads: scheduler.threads.voice,
  };
  const engine: Engine<PiperEngine> = await supervisor.start({
    name: "the voice",
    entry: packagePath("dist/speech/voice/piper-process.js"),
    config,
    loadDeadlineMs: LOAD_DEADLINE_MS,
  });
  const say = (text: string, pauseMs: number): Promise<Float32Array> =>
    scheduler.run("voice", () => engine.call("synthesize", [text, pauseMs], deadlineFor(text)));
  return {
    sampleRate: piper.audio.sample_rate,
    id: sha256Of(`${files.weights.sha256} ${files.config.sha256} ${STRETCH[pace]} ${isSteady}`),
    synthesize: (sentence) => say(spokenForm(sentence), PAUSE_AFTER_MS.sentence),
    async *synthesizeByClause(sentence) {
      const clauses = splitClauses(spokenForm(sentence));
      for (const [index, clause] of clauses.entries())
        yield say(clause, index + 1 < clauses.length ? PAUSE_AFTER_MS.clause : PAUSE_AFTER_MS.sentence);
    },
  };
}
