import type { PreparedLine } from "../../safety/index.ts";
import {
  type Frame,
  type Microphone,
  SURELY_VOICE,
  type Transcriber,
  type VoiceDetector,
  type WakeWord,
} from "../../speech/index.ts";
import { type Effect, initialState } from "../turn-taking/state.ts";
import { Ears } from "./ears.ts";
import { type Activity, Floor } from "./floor.ts";
import { HeadStart } from "./head-start.ts";
import { TimedTranscriber } from "./timed-transcriber.ts";
import { type TurnObserver, type TurnParts, Turns } from "./turns.ts";

/** After the button has stopped a script, the child has this long to speak before it goes on. */
const LULL_MS = 2500;
/** Asleep, Teddy waits this long for a pause in the talk of the room, and then says its notice over it. */
const OVERDUE_MS = 8000;
/** A wake word is reported a moment after it ends, and "I'm Teddy" must not be one. */
const OWN_VOICE_MS = 500;

export interface Status {
  readonly activity: Activity;
  /** What is said in the room now may be made into words. */
  readonly isMicrophoneLive: boolean;
  readonly isDeaf: boolean;
}

export interface Observer extends TurnObserver {
  onStatus?(status: Status): void;
}

export interface VoiceLoopParts extends Omit<TurnParts, "transcriber"> {
  readonly transcriber: Transcriber;
  readonly microphone: Microphone;
  readonly detector: VoiceDetector;
  /** What wakes Teddy besides the button, which always does. */
  readonly wake: "button" | "phrase" | WakeWord;
  /** The microphone is said not to hear the speaker, so a voice can interrupt. */
  readonly cancelsEcho?: boolean | undefined;
  readonly patience?: number | undefined;
  readonly observer: Observer;
  /** For a recording of this length: start awake, and end once it is over and answered. */
  readonly recordingMs?: number | undefined;
}

/** The toy. It feeds the microphone and the button to turn-taking, and does what that decides. */
export class VoiceLoop {
  readonly #parts: VoiceLoopParts;
  readonly #ears: Ears;
  readonly #floor: Floor;
  readonly #turns: Turns;
  readonly #headStart: HeadStart;
  readonly #crash = new AbortController();
  readonly #notices: PreparedLine[] = [];
  #noticedAt = 0;
  #reported = "";
  #isDeafnessAnnounced = false;
  #lastFrameAt = performance.now();

  constructor(parts: VoiceLoopParts) {
    const { detector, observer, recordingMs, cancelsEcho = false, patience = 1 } = parts;
    this.#parts = parts;
    this.#ears = new Ears(detector, (fault) => observer.onFault(fault));
    const state = initialState({ isAwake: recordingMs !== undefined, cancelsEcho, patience });
    this.#floor = new Floor(state, (effects) => {
      for (const effect of effects) this.#carryOut(effect);
      this.#report();
    });
    const onCrash = (error: unknown): void => this.#crash.abort(error);
    const turnParts = { ...parts, transcriber: new TimedTranscriber(parts.transcriber) };
    this.#turns = new Turns(turnParts, this.#floor, onCrash);
    this.#headStart = new HeadStart(turnParts, this.#floor, onCrash);
  }

  get status(): Status {
    const { activity, isAwake, isDeafened } = this.#floor;
    const isDeaf = this.#ears.deafness !== undefined;
    const isListening = isAwake || this.#parts.wake !== "button";
    return { activity, isDeaf, isMicrophoneLive: isListening && !isDeafened && !isDeaf };
  }

  get isAwake(): boolean {
    return this.#floor.isAwake;
  }

  /** Whether anything given to `announce` has still to be said. */
  get isAnnouncing(): boolean {
    return this.#notices.length > 0 || this.#floor.activity === "speaking";
  }

  /** When the loop last went round, by `performance.now()`. */
  get lastFrameAt(): number {
    return this.#lastFrameAt;
  }

  press(): void {
    this.#isDeafnessAnnounced = false;
    this.#floor.tell({ type: "pressed" });
  }

  release(): void {
    this.#floor.tell({ type: "released" });
  }

  tap(): void {
    this.press();
    this.release();
  }

  /** Says the lines as soon as nobody else is speaking. They do not wake Teddy. */
  announce(...lines: PreparedLine[]): void {
    this.#notices.push(...lines);
    this.#noticedAt = performance.now();
  }

  /** Runs until `signal` aborts or the recording is answered. It throws if the microphone does. */
  async run(signal: AbortSignal): Promise<void> {
    const { microphone, recordingMs = Number.POSITIVE_INFINITY } = this.#parts;
    this.#report();
    try {
      for await (const frame of microphone.frames(AbortSignal.any([signal, this.#crash.signal]))) {
        this.#lastFrameAt = performance.now();
        await this.#listenTo(frame);
        if (this.#floor.isFree() || this.#isNoticeOverdue()) this.#speakUp();
        if (frame.positionMs >= recordingMs && this.#floor.isFree()) break;
      }
    } finally {
      this.#headStart.stop();
      this.#turns.cancel();
      await this.#turns.idle;
    }
    this.#crash.signal.throwIfAborted();
  }

  async #listenTo(frame: Frame): Promise<void> {
    const { wake, observer } = this.#parts;
    const [floor, ears] = [this.#floor, this.#ears];
    floor.setClockBy(frame);
    ears.keep(frame);
    if (floor.isAwake || wake === "phrase") {
      for (const [scored, voice] of await ears.score()) {
        floor.hear(scored, voice);
        this.#headStart.follow(scored, voice);
        if (floor.isDeafened && voice >= SURELY_VOICE) observer.onIgnored?.(scored.positionMs, "speaking");
      }
      return;
    }
    floor.tell({ type: "frame", voice: 0 }, frame.positionMs);
    if (wake !== "button" && (await ears.spots(wake, frame)) && floor.isFree(OWN_VOICE_MS)) this.tap();
  }

  #isNoticeOverdue(): boolean {
    return (
      this.#notices.length > 0 &&
      this.#floor.activity === "asleep" &&
      performance.now() - this.#noticedAt >= OVERDUE_MS
    );
  }

  #speakUp(): void {
    const { deafness } = this.#ears;
    const lines = this.#notices.splice(0);
    if (deafness && this.isAwake && !this.#isDeafnessAnnounced) lines.push(deafness);
    this.#isDeafnessAnnounced = deafness !== undefined && this.isAwake;
    if (lines.length > 0) this.#turns.announce(this.#parts.responder.lines(...lines));
    else if (this.#floor.isFree(LULL_MS)) this.#turns.finishScript();
  }

  #carryOut(effect: Effect): void {
    const { talker, responder } = this.#parts;
    const turns = this.#turns;
    if (effect.type === "answer") turns.answer(effect, this.#floor.soundBetween(effect.from, effect.to));
    if (effect.type === "go-ahead") turns.gate.open();
    if (effect.type === "hold") turns.gate.shut();
    if (effect.type === "cancel") turns.cancel();
    if (effect.type === "chime") talker.chime();
    if (effect.type === "hum") talker.hum();
    if (effect.type === "apologize") turns.announce(responder.lines("fault.engine"));
    if (effect.type === "sleep") turns.forget();
  }

  #report(): void {
    const { status } = this;
    const summary = JSON.stringify(status);
    if (summary === this.#reported) return;
    this.#reported = summary;
    this.#parts.observer.onStatus?.(status);
  }
}
