import { EngineFault } from "../../models/index.ts";
import { type Frame, type ScoredFrame, SURELY_VOICE, wordsIn } from "../../speech/index.ts";
import type { Floor } from "./floor.ts";
import type { TurnParts } from "./turns.ts";

/** Counted from the first sound that is kept. Less holds too few words to be worth the work. */
const FIRST_LOOK_MS = 1100;
/** From the end of one look to the next. A slow look earns a rest as long as itself, in which the model reads. */
const LEAST_REST_MS = 200;
/** A longer one could still be running when the child's whole turn is needed, and would keep a script waiting. */
const LONGEST_LOOK_MS = 400;

/** Transcribes a child who is still speaking, so that the model has read most of the words by the time they stop. */
export class HeadStart {
  readonly #parts: TurnParts;
  readonly #floor: Floor;
  readonly #onCrash: (error: unknown) => void;
  #look = new AbortController();
  #restsUntil = 0;

  constructor(parts: TurnParts, floor: Floor, onCrash: (error: unknown) => void) {
    this.#parts = parts;
    this.#floor = floor;
    this.#onCrash = onCrash;
  }

  /** Takes each frame once turn-taking has. */
  follow({ positionMs }: Frame, voice: number): void {
    const { transcriber, responder } = this.#parts;
    const { speechFrom, isHearing, activity } = this.#floor;
    if (!isHearing) this.stop();
    // Words that got no answer do not stay in the model's cache.
    if (speechFrom === undefined && activity !== "speaking") responder.anticipate("");
    if (speechFrom === undefined || !isHearing || voice < SURELY_VOICE) return;
    if (positionMs - speechFrom < FIRST_LOOK_MS || performance.now() < this.#restsUntil) return;
    const frames = this.#floor.soundBetween(speechFrom, positionMs);
    if (transcriber.expectedMs(frames) <= LONGEST_LOOK_MS && !responder.isResting)
      this.#lookAt(frames).catch(this.#onCrash);
  }

  stop(): void {
    this.#look.abort();
  }

  async #lookAt(frames: readonly ScoredFrame[]): Promise<void> {
    const { transcriber, responder, observer } = this.#parts;
    this.#look = new AbortController();
    const [{ signal }, startedAt] = [this.#look, performance.now()];
    this.#restsUntil = Number.POSITIVE_INFINITY;
    try {
      const { text } = await wordsIn(frames, transcriber, signal);
      if (this.#floor.isHearing && !signal.aborted) responder.anticipate(text);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof EngineFault)) throw error;
      observer.onFault(error);
    } finally {
      const now = performance.now();
      this.#restsUntil = now + Math.max(LEAST_REST_MS, now - startedAt);
    }
  }
}
