import type { AudioSink } from "./sinks.ts";

const FRAME_MS = 20;
/** How far writing runs ahead of the ear. Less, and a busy core makes gaps; more, and a stop is slow. */
const LEAD_MS = 100;

/** After a long quiet it wakes less often, and writes further ahead. The next sound is up to 80 ms later for that. */
const IDLE = { afterMs: 16_000, everyMs: 100, leadMs: 180 };

/** One queued sound. */
export interface Playback {
  /** When its first sample is heard, by `performance.now()`. Undefined until that is settled. */
  readonly startsAt: number | undefined;
  /** How much of it has been heard. */
  readonly playedMs: number;
  /** True once all of it has been heard; false if it was flushed. */
  readonly finished: Promise<boolean>;
}

class Track implements Playback {
  readonly finished: Promise<boolean>;
  readonly samples: Float32Array;
  readonly onStart: (() => void) | undefined;
  finish!: (isWhole: boolean) => void;
  startsAt: number | undefined;
  written = 0;
  /** When the last written sample is heard. */
  writtenUntil = 0;
  readonly #samplesPerMs: number;

  constructor(samples: Float32Array, samplesPerMs: number, onStart?: () => void) {
    this.samples = samples;
    this.onStart = onStart;
    this.#samplesPerMs = samplesPerMs;
    this.finished = new Promise((resolve) => {
      this.finish = resolve;
    });
  }

  get playedMs(): number {
    const stillBufferedMs = Math.max(0, this.writtenUntil - performance.now());
    return Math.max(0, this.written / this.#samplesPerMs - stillBufferedMs);
  }
}

/**
 * Writes to its sink in paced frames, so that it knows what has been heard and can stop at once.
 * It writes silence between sounds, or a USB speaker would doze and lose the next first word.
 */
export class Speaker {
  readonly #sink: AudioSink;
  readonly #samplesPerMs: number;
  #timer: NodeJS.Timeout;
  #isIdle = false;
  #queued: Track[] = [];
  /** Written whole, and still in the device's buffer. */
  #draining: Track[] = [];
  #writtenUntil = performance.now();
  #soundedUntil = performance.now();
  #isHeld = false;

  constructor(sink: AudioSink) {
    this.#sink = sink;
    this.#samplesPerMs = sink.sampleRate / 1000;
    this.#timer = setInterval(() => this.#advance(), FRAME_MS);
  }

  get sampleRate(): number {
    return this.#sink.sampleRate;
  }

  /** Resolves, to the reason, only if the device fails. */
  get failure(): Promise<Error> {
    return this.#sink.failure;
  }

  /** How long it has had nothing to play. */
  get quietMs(): number {
    return this.#queued.length > 0 ? 0 : Math.max(0, performance.now() - this.#soundedUntil);
  }

  /** Queues `samples` to follow what is already queued, with no gap. `onStart` is called as it is about to be heard. */
  play(samples: Float32Array, onStart?: () => void): Playback {
    const track = new Track(samples, this.#samplesPerMs, onStart);
    this.#queued.push(track);
    this.#setIdle(false);
    return track;
  }

  /** Goes quiet and keeps its place. */
  hold(): void {
    this.#isHeld = true;
  }

  resume(): void {
    this.#isHeld = false;
  }

  /** Drops all that is not yet written. The room is quiet within `LEAD_MS`. */
  flush(): void {
    for (const track of this.#queued.splice(0)) track.finish(false);
  }

  async close(): Promise<void> {
    this.#setIdle(false);
    clearInterval(this.#timer);
    this.flush();
    await this.#sink.close();
    for (const track of this.#draining.splice(0)) track.finish(true);
  }

  #setIdle(isIdle: boolean): void {
    if (isIdle === this.#isIdle) return;
    this.#isIdle = isIdle;
    clearInterval(this.#timer);
    this.#timer = setInterval(() => this.#advance(), isIdle ? IDLE.everyMs : FRAME_MS);
  }

  #advance(): void {
    this.#setIdle(this.quietMs >= IDLE.afterMs);
    const now = performance.now();
    // After a stall the device has run dry, and starts again from now.
    this.#writtenUntil = Math.max(this.#writtenUntil, now);
    if (this.#isIdle) this.#writeFrame(now + IDLE.leadMs - this.#writtenUntil);
    else while (this.#writtenUntil < now + LEAD_MS) this.#writeFrame(FRAME_MS);
    while (this.#draining[0] && this.#draining[0].writtenUntil <= now) this.#draining.shift()?.finish(true);
  }

  #writeFrame(ms: number): void {
    const frame = new Float32Array(Math.round(Math.max(0, ms) * this.#samplesPerMs));
    const timeAt = (sample: number): number => this.#writtenUntil + sample / this.#samplesPerMs;
    let filled = 0;
    while (!this.#isHeld && this.#queued[0] && filled < frame.length) {
      const track = this.#queued[0];
      const part = track.samples.subarray(track.written, track.written + frame.length - filled);
      frame.set(part, filled);
      if (track.startsAt === undefined) track.onStart?.();
      track.startsAt ??= timeAt(filled);
      filled += part.length;
      track.written += part.length;
      track.writtenUntil = timeAt(filled);
      this.#soundedUntil = track.writtenUntil;
      if (track.written === track.samples.length) this.#draining.push(...this.#queued.splice(0, 1));
    }
    this.#writtenUntil = timeAt(frame.length);
    this.#sink.write(frame);
  }
}
