import { EngineFault } from "../../models/index.ts";
import { type Frame, SURELY_VOICE, wordsIn } from "../../speech/index.ts";
import type { Floor } from "./floor.ts";
import type { TurnParts } from "./turns.ts";

/** Counted from the first sound that is kept. Less holds too few words to be worth the work. */
const FIRST_LOOK_MS = 1100;
/** From the end of one look to the next. A slow look earns a rest as long as itself, in which the model reads. */
const LEAST_REST_MS = 200;

/** Transcribes a child who is still speaking, so that the model has read most of the words by the time they stop. */
export class HeadStart {
  readonly #parts: Pick<TurnParts, "transcriber" | "responder" | "observer">;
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
    const { speechFrom, isHearing, activity } = this.#floor;
    if (!isHearing) this.#look.abort();
    // Words that got no answer do not stay in the model's cache.
    if (speechFrom === undefined && activity !== "speaking") this.#parts.responder.anticipate("");
    if (speechFrom === undefined || !isHearing || voice < SURELY_VOICE) return;
    if (positionMs - speechFrom >= FIRST_LOOK_MS && performance.now() >= this.#restsUntil)
      this.#lookAt(speechFrom, positionMs).catch(this.#onCrash);
  }

  async #lookAt(from: number, to: number): Promise<void> {
    const { transcriber, responder, observer } = this.#parts;
    this.#look = new AbortController();
    const [{ signal }, startedAt] = [this.#look, performance.now()];
    this.#restsUntil = Number.POSITIVE_INFINITY;
    try {
      const { text } = await wordsIn(this.#floor.soundBetween(from, to), transcriber, signal);
      if (this.#floor.isHearing && !signal.aborted) responder.anticipate(text);
    } catch (error) {
      if (error instanceof EngineFault) observer.onFault(error);
      else if (!signal.aborted) throw error;
    } finally {
      const now = performance.now();
      this.#restsUntil = now + Math.max(LEAST_REST_MS, now - startedAt);
    }
  }
}
