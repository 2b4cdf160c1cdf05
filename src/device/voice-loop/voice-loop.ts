import { EngineFault } from "../../models/index.ts";
import type { Route } from "../../safety/index.ts";
import {
  callsTeddy,
  FRAME_MS,
  type Frame,
  isOnlyTheName,
  type Microphone,
  type ScoredFrame,
  SURELY_VOICE,
  type Transcriber,
  type VoiceDetector,
  type WakeWord,
  wordsIn,
} from "../../speech/index.ts";
import type { Conversation } from "../conversation/conversation.ts";
import type { Talker } from "./talker.ts";
import { Tape } from "./tape.ts";
import {
  ASLEEP,
  AWAKE,
  advance,
  type Effect,
  type Event,
  isAwake,
  neededFrom,
  type TurnState,
} from "./turn-taking.ts";

/** Children start to speak as they reach for the button. */
const FRAMES_BEFORE_WAKING = Math.round(1000 / FRAME_MS);

/** An engine that cannot load would otherwise be started again for every frame. */
const RETRY_MS = 1000;

export interface TurnReport {
  readonly heard: string;
  readonly route: Route;
  readonly said: string;
  /** From the end of the child's speech to the first sound of the reply. */
  readonly firstAudioMs: number;
}

export type Activity = "asleep" | "listening" | "thinking" | "speaking";

export interface Observer {
  onFault(fault: EngineFault): void;
  onActivity?(activity: Activity): void;
  /** It holds the child's words, so a live toy has no such observer. */
  onTurn?(report: TurnReport): void;
  /** A voice that gets no answer, because Teddy is speaking or has not been called. */
  onIgnored?(positionMs: number, activity: Activity): void;
}

export interface VoiceLoopParts {
  readonly microphone: Microphone;
  readonly detector: VoiceDetector;
  readonly transcriber: Transcriber;
  readonly conversation: Conversation;
  readonly talker: Talker;
  /** What wakes Teddy besides the button, which always does. */
  readonly wake: "button" | "phrase" | WakeWord;
  readonly observer: Observer;
  /** For a recording of this length: start awake, and end once it is over and answered. */
  readonly recordingMs?: number;
}

/** The toy. It feeds the microphone and the button to turn-taking, and does what that decides. */
export class VoiceLoop {
  readonly #parts: VoiceLoopParts;
  readonly #tape = new Tape();
  readonly #crash = new AbortController();
  #state: TurnState;
  #unscored: Frame[] = [];
  #turn = new AbortController();
  /** Turns run one after another, so that each is committed before the next is prepared. */
  #work: Promise<void> = Promise.resolve();
  #deafness: { retryAt: number; isAnnounced: boolean } | undefined;

  constructor(parts: VoiceLoopParts) {
    this.#parts = parts;
    this.#state = parts.recordingMs === undefined ? ASLEEP : AWAKE;
  }

  get activity(): Activity {
    const { name } = this.#state.phase;
    if (!isAwake(this.#state)) return "asleep";
    return name === "waiting" || name === "hearing" ? "listening" : name;
  }

  press(): void {
    if (this.#deafness) this.#deafness.isAnnounced = false;
    this.#happen("button");
  }

  /** Runs until `signal` aborts or the recording is answered. It throws if the microphone fails. */
  async run(signal: AbortSignal): Promise<void> {
    const { microphone, observer, recordingMs = Number.POSITIVE_INFINITY } = this.#parts;
    observer.onActivity?.(this.activity);
    try {
      for await (const frame of microphone.frames(AbortSignal.any([signal, this.#crash.signal]))) {
        this.#tape.setClockBy(frame);
        await this.#listenTo(frame);
        if (frame.positionMs >= recordingMs && this.#state.phase.name === "waiting") break;
      }
    } finally {
      this.#turn.abort();
      await this.#work;
    }
    this.#crash.signal.throwIfAborted();
  }

  async #listenTo(frame: Frame): Promise<void> {
    const { wake, detector } = this.#parts;
    this.#unscored = [...this.#unscored.slice(-FRAMES_BEFORE_WAKING), frame];
    if (!isAwake(this.#state) && wake !== "phrase") {
      if (wake !== "button" && (await this.#unlessDeaf(() => wake.endsIn(frame.samples)))) this.press();
      return;
    }
    const frames = this.#unscored.splice(0);
    const scores = await this.#unlessDeaf(() => detector.score(frames.map(({ samples }) => samples)));
    for (const [index, scored] of frames.entries()) this.#hear(scored, scores?.[index] ?? 0);
    if (this.#deafness?.isAnnounced === false && this.activity === "listening") {
      this.#deafness.isAnnounced = true;
      this.#happen("reply-started");
      this.#startTurn((signal) => this.#apologize(signal));
    }
  }

  #hear(frame: Frame, voice: number): void {
    const at = frame.positionMs;
    this.#tape.record(frame, voice);
    this.#dispatch({ type: "frame", at, voice });
    this.#tape.eraseBefore(neededFrom(this.#state, at));
    if (this.activity === "speaking" && voice >= SURELY_VOICE)
      this.#parts.observer.onIgnored?.(at, "speaking");
  }

  /** Undefined while the listening engine is down. Time then passes as silence, so Teddy still falls asleep. */
  async #unlessDeaf<T>(listen: () => Promise<T>): Promise<T | undefined> {
    if (this.#deafness && this.#tape.now < this.#deafness.retryAt) return undefined;
    try {
      const result = await listen();
      this.#deafness = undefined;
      return result;
    } catch (error) {
      if (!(error instanceof EngineFault)) throw error;
      if (!this.#deafness) this.#parts.observer.onFault(error);
      this.#deafness = { isAnnounced: false, ...this.#deafness, retryAt: this.#tape.now + RETRY_MS };
      return undefined;
    }
  }

  #happen(type: Exclude<Event["type"], "frame">): void {
    this.#dispatch({ type, at: this.#tape.now });
  }

  #dispatch(event: Event): void {
    const before = this.activity;
    const [state, ...effects] = advance(this.#state, event);
    this.#state = state;
    for (const effect of effects) this.#carryOut(effect);
    if (this.activity !== before) this.#parts.observer.onActivity?.(this.activity);
  }

  #carryOut(effect: Effect): void {
    if (effect.type === "cancel") this.#turn.abort();
    if (effect.type === "chime") this.#parts.talker.chime();
    if (effect.type === "sleep") this.#work = this.#work.then(() => this.#parts.conversation.forget());
    if (effect.type === "answer") {
      const frames = this.#tape.between(effect.from, effect.to);
      this.#startTurn((signal) => this.#answer(frames, effect.voiceEndedAt, signal));
    }
  }

  #startTurn(turn: (signal: AbortSignal) => Promise<void>): void {
    this.#turn = new AbortController();
    const { signal } = this.#turn;
    this.#work = this.#work
      .then(() => turn(signal))
      .catch((error) => {
        if (!signal.aborted) this.#crash.abort(error);
      });
  }

  async #answer(frames: readonly ScoredFrame[], voiceEndedAt: number, signal: AbortSignal): Promise<void> {
    const { conversation, talker, observer } = this.#parts;
    const heard = await this.#transcribe(frames, signal);
    if (heard === undefined)
      return isAwake(this.#state) ? this.#apologize(signal) : this.#happen("nothing-heard");
    if (!this.#needsAnswer(heard, voiceEndedAt)) return this.#happen("nothing-heard");

    const turn = await conversation.prepare(heard, signal);
    // A child who keeps calling for help must not keep putting off the answer.
    if (turn.route !== "emergency") this.#happen("may-yield");
    const { played, firstSoundAt } = await talker.say(turn.sentences, signal, () =>
      this.#happen("reply-started"),
    );
    if (firstSoundAt === undefined) return;
    turn.commit(played);
    observer.onTurn?.({
      heard,
      route: turn.route,
      said: played.map(({ text }) => text).join(" "),
      firstAudioMs: Math.round(firstSoundAt - this.#tape.timeOf(voiceEndedAt)),
    });
    if (!signal.aborted) this.#happen("reply-ended");
  }

  /** Undefined after a fault. */
  async #transcribe(frames: readonly ScoredFrame[], signal: AbortSignal): Promise<string | undefined> {
    const heard = await wordsIn(frames, this.#parts.transcriber, signal).catch((error) => {
      if (!(error instanceof EngineFault)) throw error;
      this.#parts.observer.onFault(error);
      return undefined;
    });
    signal.throwIfAborted();
    return heard;
  }

  /** Wakes Teddy if `heard` calls it. The name alone gets a chime. */
  #needsAnswer(heard: string, positionMs: number): boolean {
    if (callsTeddy(heard)) this.#happen("called");
    if (isOnlyTheName(heard)) this.#parts.talker.chime();
    if (heard === "" || isOnlyTheName(heard)) return false;
    if (!isAwake(this.#state)) this.#parts.observer.onIgnored?.(positionMs, "asleep");
    return isAwake(this.#state);
  }

  async #apologize(signal: AbortSignal): Promise<void> {
    await this.#parts.talker.sayFaultLine(signal, () => this.#happen("reply-started"));
    if (!signal.aborted) this.#happen("reply-ended");
  }
}
