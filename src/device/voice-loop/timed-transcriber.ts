import type { Transcriber } from "../../speech/index.ts";

/** The quickest of this many is believed, since any of them may have waited for the cores. */
const REMEMBERED = 4;

/** A transcription cannot be stopped once begun, so one that may not be needed is begun only if it will be short. */
export class TimedTranscriber implements Transcriber {
  readonly #transcriber: Transcriber;
  #costs: number[] = [];

  constructor(transcriber: Transcriber) {
    this.#transcriber = transcriber;
  }

  async transcribe(samples: Float32Array, signal?: AbortSignal): ReturnType<Transcriber["transcribe"]> {
    const startedAt = performance.now();
    const guess = await this.#transcriber.transcribe(samples, signal);
    this.#costs = [...this.#costs, (performance.now() - startedAt) / samples.length].slice(-REMEMBERED);
    return guess;
  }

  /** Until it has been timed, it is taken to be quick. */
  expectedMs(frames: readonly { readonly samples: Float32Array }[]): number {
    const length = frames.reduce((sum, { samples }) => sum + samples.length, 0);
    return this.#costs.length > 0 ? length * Math.min(...this.#costs) : 0;
  }
}
