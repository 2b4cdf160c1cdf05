import type { Frame, ScoredFrame } from "../../speech/index.ts";

/** The last stretch of what the microphone caught. It is in memory only, and no longer than a turn needs. */
export class Tape {
  readonly #frames: (Frame & ScoredFrame)[] = [];
  /** Turns a position into a time by `performance.now()`. */
  #offsetMs = performance.now();

  /** The present moment on the microphone's clock, which is a little past the last frame. */
  get now(): number {
    return performance.now() - this.#offsetMs;
  }

  timeOf(positionMs: number): number {
    return positionMs + this.#offsetMs;
  }

  setClockBy({ capturedAt, positionMs }: Frame): void {
    this.#offsetMs = capturedAt - positionMs;
  }

  record(frame: Frame, voice: number): void {
    this.#frames.push({ ...frame, voice });
  }

  between(from: number, to: number): ScoredFrame[] {
    return this.#frames.filter(({ positionMs }) => positionMs >= from && positionMs < to);
  }

  eraseBefore(positionMs: number): void {
    while (this.#frames[0] && this.#frames[0].positionMs < positionMs) this.#frames.shift();
  }
}
