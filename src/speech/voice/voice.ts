import { Readable } from "node:stream";
import { packagePath, sha256Of } from "../../common/index.ts";
import type { Engine, LocalFile, Scheduler, Supervisor } from "../../models/index.ts";
import { joinSamples, peakOf, VOICE_PEAK } from "../audio/samples.ts";
import { spokenForm } from "../text/spoken-form.ts";
import { planPieces, willKeepUp } from "./pieces.ts";
import { readPiperConfig } from "./piper-config.ts";
import type { PiperEngine, PiperEngineConfig } from "./piper-process.ts";

export interface Voice {
  readonly sampleRate: number;
  /** Differs whenever the sound would, so it can name a cache. */
  readonly id: string;
  /** One sentence as written, digits and all, with a short pause after it. */
  synthesize(sentence: string): Promise<Float32Array>;
  /** The same in pieces, of which the first comes sooner. Each comes in time to follow the last with no gap. */
  stream(sentence: string): AsyncIterable<Float32Array>;
}

/** How long each sound lasts, beside the voice's own habit. */
const STRETCH = { slow: 1.2, normal: 1, quick: 0.88 } as const;
export type Pace = keyof typeof STRETCH;

export interface Manner {
  readonly pace?: Pace;
  /** With none of the voice's usual chance, so that a sentence sounds the same every time. */
  readonly isSteady?: boolean;
}

const PAUSE_AFTER_SECONDS = 0.2;
/** A sound quieter than this is not a voice, and is not amplified into a hiss. */
const FAINTEST_PEAK = 0.05;
/** A streamed sentence is heard before its peak is known, so it gets the gain that this one needs. */
const SOUND_CHECK = "Hello, what shall we talk about today?";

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
    piper,
    stretch: STRETCH[pace],
    threads: scheduler.threads.voice,
  };
  const engine: Engine<PiperEngine> = await supervisor.start({
    name: "the voice",
    entry: packagePath("dist/speech/voice/piper-process.js"),
    config,
    loadDeadlineMs: LOAD_DEADLINE_MS,
  });
  const sampleRate = piper.audio.sample_rate;
  const pause = new Float32Array(Math.round(PAUSE_AFTER_SECONDS * sampleRate));
  // Not through the scheduler, where the language model may hold the cores for a while, to load.
  const usualGain = gainFor(await whole(engine, SOUND_CHECK, true));
  return {
    sampleRate,
    id: sha256Of(
      `${files.weights.sha256} ${files.config.sha256} ${STRETCH[pace]}${isSteady ? " steady" : ""}`,
    ),
    async synthesize(sentence) {
      const samples = await scheduler.run("voice", () => whole(engine, spokenForm(sentence), isSteady));
      return joinSamples([amplified(samples, gainFor(samples)), pause]);
    },
    async *stream(sentence) {
      for await (const samples of holdingCores(
        scheduler,
        inPieces(engine, spokenForm(sentence), isSteady, sampleRate),
      ))
        yield amplified(samples, usualGain);
      yield pause;
    },
  };
}

async function whole(engine: Engine<PiperEngine>, text: string, isSteady: boolean): Promise<Float32Array> {
  const score = await engine.call("compose", [text, isSteady], deadlineFor(text));
  if (score.frames === 0) return new Float32Array();
  return engine.call("render", [score, { from: 0, to: score.frames }], deadlineFor(text));
}

async function* inPieces(
  engine: Engine<PiperEngine>,
  text: string,
  isSteady: boolean,
  sampleRate: number,
): AsyncGenerator<Float32Array> {
  const score = await engine.call("compose", [text, isSteady], deadlineFor(text));
  const pieces = planPieces(score.frames);
  const made: Float32Array[] = [];
  let isPlaying = false;
  for (const [index, piece] of pieces.entries()) {
    const startedAt = performance.now();
    const samples = await engine.call("render", [score, piece], deadlineFor(text));
    const slowness = (performance.now() - startedAt) / ((1000 * samples.length) / sampleRate);
    made.push(samples);
    isPlaying ||= willKeepUp(piece, pieces.slice(index + 1), slowness);
    if (isPlaying) yield joinSamples(made.splice(0));
  }
}

/** Makes all of `pieces` at one go, however slowly they are taken, so that no other engine gets in between two. */
function holdingCores(
  scheduler: Scheduler,
  pieces: AsyncIterable<Float32Array>,
): AsyncIterable<Float32Array> {
  const ready = new Readable({ objectMode: true, read() {} });
  const makeAll = async (): Promise<void> => {
    for await (const piece of pieces) {
      if (ready.destroyed) return;
      ready.push(piece);
    }
    ready.push(null);
  };
  scheduler.run("voice", makeAll).catch((error) => ready.destroy(error));
  return ready;
}

function gainFor(samples: Float32Array): number {
  return VOICE_PEAK / Math.max(FAINTEST_PEAK, peakOf(samples));
}

function amplified(samples: Float32Array, gain: number): Float32Array {
  return samples.map((sample) => sample * gain);
}
