import {
  CLIP_MARGIN_MS,
  FRAME_MS,
  type Frame,
  mayBeWhispered,
  type ScoredFrame,
} from "../../speech/index.ts";
import { canBeInterrupted } from "../turn-taking/interruption.ts";
import { type Effect, type Happening, isAwake, neededFrom, type TurnState } from "../turn-taking/state.ts";
import { advance, isFloorFree } from "../turn-taking/turn-taking.ts";
import { Tape } from "./tape.ts";

const RECENT_MS = 5000;

export type Activity = "asleep" | "listening" | "thinking" | "speaking";

/** Turn-taking's state on the microphone's clock, with the sound that it still needs. */
export class Floor {
  readonly #tape = new Tape();
  readonly #onEffects: (effects: readonly Effect[]) => void;
  #state: TurnState;
  #heardUntil = 0;
  #awaited: { readonly positionMs: number; readonly resolve: () => void } | undefined;

  constructor(state: TurnState, onEffects: (effects: readonly Effect[]) => void) {
    this.#state = state;
    this.#onEffects = onEffects;
  }

  get isAwake(): boolean {
    return isAwake(this.#state);
  }

  get activity(): Activity {
    const { phase } = this.#state;
    if (phase.name === "speaking") return "speaking";
    if (!this.isAwake) return "asleep";
    // Until the child's pause is long enough, they still have the floor, whatever is being made ready.
    return phase.name === "thinking" && (phase.hasGoAhead ?? phase.hummedAt) ? "thinking" : "listening";
  }

  /** Whether a voice would be taken for Teddy's own. */
  get isDeafened(): boolean {
    return this.activity === "speaking" && !canBeInterrupted(this.#state);
  }

  /** Whether the answer under way was begun at a pause that may yet prove to be only a breath. */
  get isEarly(): boolean {
    const { phase } = this.#state;
    return phase.name === "thinking" && phase.isEarly === true;
  }

  /** Where the speech that Teddy is listening to began, until it is answered or proves to be nothing. */
  get speechFrom(): number | undefined {
    const { phase } = this.#state;
    return this.isAwake && "utterance" in phase ? phase.utterance.from : undefined;
  }

  get isHearing(): boolean {
    return this.#state.phase.name === "hearing";
  }

  isFree(lullMs = 0): boolean {
    return isFloorFree(this.#state, this.#tape.now, lullMs);
  }

  soundBetween(from: number, to: number): ScoredFrame[] {
    return this.#tape.between(from, to);
  }

  hasReached(positionMs: number): boolean {
    return this.#heardUntil >= positionMs;
  }

  /** Resolves once the sound up to `positionMs` is on the tape. Only the latest call does. */
  reaches(positionMs: number): Promise<void> {
    if (this.hasReached(positionMs)) return Promise.resolve();
    return new Promise((resolve) => {
      this.#awaited = { positionMs, resolve };
    });
  }

  /** By `performance.now()`. */
  timeOf(positionMs: number): number {
    return this.#tape.timeOf(positionMs);
  }

  setClockBy(frame: Frame): void {
    this.#tape.setClockBy(frame);
  }

  hear(frame: Frame, voice: number): void {
    this.#tape.record(frame, voice);
    this.#heardUntil = frame.positionMs + FRAME_MS;
    if (this.#isMissedByEarlyAnswer(frame)) this.tell({ type: "whispered" }, frame.positionMs);
    this.tell({ type: "frame", voice }, frame.positionMs);
    if (this.#awaited && this.hasReached(this.#awaited.positionMs)) this.#awaited.resolve();
  }

  tell(happening: Happening, at: number = this.#tape.now): void {
    const [state, ...effects] = advance(this.#state, { ...happening, at });
    this.#state = state;
    this.#onEffects(effects);
    if (happening.type === "frame") this.#tape.eraseBefore(neededFrom(this.#state, at));
  }

  #isMissedByEarlyAnswer(frame: Frame): boolean {
    const { phase } = this.#state;
    if (phase.name !== "thinking" || !phase.isEarly) return false;
    const { from, voiceEndedAt } = phase.utterance;
    // The end of a long turn says enough of how loudly the child speaks.
    const speech = this.soundBetween(Math.max(from, voiceEndedAt - RECENT_MS), phase.since + FRAME_MS);
    return frame.positionMs < voiceEndedAt + CLIP_MARGIN_MS && mayBeWhispered(frame, speech);
  }
}
