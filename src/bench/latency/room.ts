import { setTimeout as delay } from "node:timers/promises";
import {
  type AudioSink,
  FRAME_MS,
  FRAME_SAMPLES,
  type Frame,
  HEARING_RATE,
  isAudible,
  type Microphone,
  splitIntoFrames,
} from "../../speech/index.ts";

/** A silence inside a sentence is a gap if it is longer than any comma's. */
const LONGEST_COMMA_MS = 500;
const SILENCE = new Float32Array(FRAME_SAMPLES);

/** What a child would have heard of one reply. Times are by `performance.now()`. */
export interface Hearsay {
  firstSoundAt?: number;
  /** The silence before each sentence but the first, and any long one inside a sentence. */
  readonly gapsMs: number[];
}

/** A microphone that is spoken to in real time, and an ear at the speaker. It makes no sound in the real room. */
export class BenchRoom implements Microphone {
  #unspoken: Float32Array[] = [];
  #onLastFrame: ((capturedAt: number) => void) | undefined;
  #reply: Hearsay = { gapsMs: [] };
  #isSentenceDue = false;
  #lastSoundAt: number | undefined;

  get reply(): Hearsay {
    return this.#reply;
  }

  async *frames(signal: AbortSignal): AsyncGenerator<Frame> {
    const startedAt = performance.now();
    for (let positionMs = 0; !signal.aborted; positionMs += FRAME_MS) {
      const capturedAt = startedAt + positionMs;
      await delay(Math.max(0, capturedAt + FRAME_MS - performance.now()));
      const spoken = this.#unspoken.shift();
      if (spoken && this.#unspoken.length === 0) this.#onLastFrame?.(capturedAt);
      yield { samples: spoken ?? SILENCE, positionMs, capturedAt };
    }
  }

  /** Resolves to the time of the last sample. */
  say(samples: Float32Array): Promise<number> {
    this.#unspoken = splitIntoFrames(samples);
    [this.#reply, this.#lastSoundAt, this.#isSentenceDue] = [{ gapsMs: [] }, undefined, false];
    const inLastFrameMs = ((((samples.length - 1) % FRAME_SAMPLES) + 1) / HEARING_RATE) * 1000;
    return new Promise((resolve) => {
      this.#onLastFrame = (capturedAt) => resolve(capturedAt + inLastFrameMs);
    });
  }

  get isSpokenTo(): boolean {
    return this.#unspoken.length > 0;
  }

  /** The next sound starts a sentence. A chime or a hum before the first is not the reply. */
  expectSentence(): void {
    this.#isSentenceDue = true;
  }

  /** Like a sound card, it plays what it is given in order, and at once if it has run dry. */
  openSink(sampleRate: number): AudioSink {
    let playsAt = 0;
    const timeOf = (sample: number): number => playsAt + (sample / sampleRate) * 1000;
    return {
      sampleRate,
      failure: new Promise(() => {}),
      write: (samples) => {
        playsAt = Math.max(playsAt, performance.now());
        const first = samples.findIndex(isAudible);
        if (first >= 0) this.#hear(timeOf(first), timeOf(samples.findLastIndex(isAudible)));
        playsAt = timeOf(samples.length);
      },
      close: async () => {},
    };
  }

  #hear(from: number, to: number): void {
    if (this.#lastSoundAt === undefined) {
      if (!this.#isSentenceDue) return;
      this.#reply.firstSoundAt = from;
    } else if (this.#isSentenceDue || from - this.#lastSoundAt > LONGEST_COMMA_MS)
      this.#reply.gapsMs.push(from - this.#lastSoundAt);
    [this.#lastSoundAt, this.#isSentenceDue] = [to, false];
  }
}
