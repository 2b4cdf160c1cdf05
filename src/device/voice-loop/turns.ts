import { EngineFault } from "../../models/index.ts";
import type { Approved, Route } from "../../safety/index.ts";
import {
  CLIP_MARGIN_MS,
  callsTeddy,
  type Heard,
  isOnlyTheName,
  type ScoredFrame,
  wordsIn,
} from "../../speech/index.ts";
import type { Utterance } from "../turn-taking/state.ts";
import { isFalseAlarm } from "./echo.ts";
import type { Activity, Floor } from "./floor.ts";
import { Gate } from "./gate.ts";
import type { Responder, Saying } from "./responder.ts";
import type { Talker } from "./talker.ts";
import type { TimedTranscriber } from "./timed-transcriber.ts";
import { untilAborted } from "./until-aborted.ts";

/** How often a script that the button has stopped is taken up again. A frightened child may press and press. */
const RESUMPTIONS = { emergency: 3, "grown-up": 1, none: 0 };

/** If it must be done again, it still ends no later than one transcription begun at the full pause. */
const LONGEST_EARLY_TRY_MS = 600;

export interface TurnReport {
  readonly heard: string;
  readonly route: Route;
  readonly said: string;
  /** From the end of the child's speech to the first sound of the reply. */
  readonly firstAudioMs: number;
}

export interface TurnObserver {
  onFault(fault: EngineFault): void;
  /** It holds the child's words, so a live toy has no such observer. */
  onTurn?(report: TurnReport): void;
  /** A voice that gets no answer, because Teddy is speaking or has not been called. */
  onIgnored?(positionMs: number, activity: Activity): void;
}

export interface TurnParts {
  readonly transcriber: TimedTranscriber;
  readonly responder: Responder;
  readonly talker: Talker;
  readonly observer: TurnObserver;
}

/** Takes Teddy's turns one after another, so that each is committed before the next is prepared. */
export class Turns {
  readonly #parts: TurnParts;
  readonly #floor: Floor;
  readonly #onCrash: (error: unknown) => void;
  #current = new AbortController();
  #work: Promise<void> = Promise.resolve();
  #gate = new Gate();
  /** What was left of the last reply when it was stopped. */
  #cut: { readonly sentences: readonly Approved[]; readonly resumptions: number } | undefined;

  constructor(parts: TurnParts, floor: Floor, onCrash: (error: unknown) => void) {
    this.#parts = parts;
    this.#floor = floor;
    this.#onCrash = onCrash;
  }

  get idle(): Promise<void> {
    return this.#work;
  }

  /** The latest answer's. */
  get gate(): Gate {
    return this.#gate;
  }

  answer(utterance: Utterance, frames: readonly ScoredFrame[]): void {
    const [gate, { isEarly }] = [new Gate(), this.#floor];
    this.#gate = gate;
    this.#start(async (signal) => {
      const heard = isEarly ? this.#hearEarly(utterance, frames, signal) : this.#transcribe(frames, signal);
      await this.#answer(utterance, await heard, gate, signal);
    });
  }

  cancel(): void {
    this.#current.abort();
  }

  /** Takes the floor unasked. */
  announce({ sentences, commit }: Saying): void {
    this.cancel();
    this.#floor.tell({ type: "reply-started" });
    this.#start(async (signal) => {
      commit((await this.#parts.talker.say(sentences, signal)).played);
      if (!signal.aborted) this.#floor.tell({ type: "reply-ended" });
    });
  }

  /** Goes on with a script that was stopped before the child had heard whom to go to. */
  finishScript(): void {
    if (this.#cut && this.#cut.resumptions > 0) this.#resume();
  }

  forget(): void {
    this.#work = this.#work.then(() => {
      this.#cut = undefined;
      this.#parts.responder.forget();
    });
  }

  #resume(): void {
    const { sentences = [], resumptions = 0 } = this.#cut ?? {};
    this.#cut = undefined;
    this.announce({
      sentences,
      commit: (played) => this.#keep(sentences.slice(played.length), resumptions - 1),
    });
  }

  #keep(sentences: readonly Approved[], resumptions: number): void {
    this.#cut = sentences.length > 0 ? { sentences, resumptions } : undefined;
  }

  #start(turn: (signal: AbortSignal) => Promise<void>): void {
    this.#current = new AbortController();
    const { signal } = this.#current;
    this.#work = this.#work
      .then(() => turn(signal))
      .catch((error) => {
        if (!signal.aborted) this.#onCrash(error);
      });
  }

  async #answer(
    utterance: Utterance,
    heard: Heard | undefined,
    gate: Gate,
    signal: AbortSignal,
  ): Promise<void> {
    const { responder, talker, observer } = this.#parts;
    const floor = this.#floor;
    signal.throwIfAborted();
    // A chime or an apology would cut in on a child who has only drawn breath.
    if (floor.isEarly && !this.#isPlain(heard, utterance)) return floor.tell({ type: "nothing-heard" });
    if (!heard && floor.isAwake) return this.announce(responder.lines("fault.engine"));
    if (heard && isFalseAlarm(heard.text, utterance, this.#cut?.sentences[0])) return this.#resume();
    if (!heard || !this.#needsAnswer(heard, utterance)) return floor.tell({ type: "nothing-heard" });

    const reply = await untilAborted(responder.replyTo(heard, signal), signal);
    signal.throwIfAborted();
    floor.tell({ type: "understood", words: reply.words });
    signal.throwIfAborted();
    const onSound = (): void => floor.tell({ type: "reply-started" });
    const { played, cut, firstSoundAt } = await talker.say(reply.sentences, signal, { gate, onSound });
    if (cut.length + played.length > 0 && !reply.isExcuse) this.#keep(cut, RESUMPTIONS[reply.words.need]);
    if (firstSoundAt === undefined) return;
    reply.commit(played);
    observer.onTurn?.({
      heard: heard.text,
      route: reply.route,
      said: played.map(({ text }) => text).join(" "),
      firstAudioMs: Math.round(firstSoundAt - floor.timeOf(utterance.voiceEndedAt)),
    });
    if (signal.aborted) return;
    floor.tell(
      reply.isLast ? { type: "dismissed" } : { type: "reply-ended", isPuzzling: responder.isPuzzling },
    );
  }

  /** Undefined after a fault. */
  #transcribe(frames: readonly ScoredFrame[], signal: AbortSignal): Promise<Heard | undefined> {
    const heard = wordsIn(frames, this.#parts.transcriber, signal).catch((error) => {
      if (!(error instanceof EngineFault)) throw error;
      this.#parts.observer.onFault(error);
      return undefined;
    });
    return untilAborted(heard, signal);
  }

  /** Takes the words at once if they are sure. Otherwise it waits for the whole margin after the voice, which helps with them. */
  async #hearEarly(
    { from, voiceEndedAt }: Utterance,
    frames: readonly ScoredFrame[],
    signal: AbortSignal,
  ): Promise<Heard | undefined> {
    const { transcriber, responder } = this.#parts;
    const to = voiceEndedAt + CLIP_MARGIN_MS;
    if (transcriber.expectedMs(frames) <= LONGEST_EARLY_TRY_MS) {
      const heard = await this.#transcribe(frames, signal);
      if (!heard || heard.isSure) return heard;
      if (!this.#floor.hasReached(to)) responder.anticipate(heard.text);
    }
    await untilAborted(this.#floor.reaches(to), signal);
    return this.#transcribe(this.#floor.soundBetween(from, to), signal);
  }

  /** Whether the words call for an ordinary reply, which waits at the gate. */
  #isPlain(heard: Heard | undefined, utterance: Utterance): boolean {
    if (!heard || heard.text === "" || isOnlyTheName(heard.text)) return false;
    return !isFalseAlarm(heard.text, utterance, this.#cut?.sentences[0]);
  }

  /** Wakes Teddy if the words call it. The name alone gets a chime. */
  #needsAnswer({ text, isUnclear }: Heard, { voiceEndedAt }: Utterance): boolean {
    const floor = this.#floor;
    if (callsTeddy(text)) floor.tell({ type: "called" });
    if (isOnlyTheName(text)) this.#parts.talker.chime();
    if ((text === "" && !isUnclear) || isOnlyTheName(text)) return false;
    if (!floor.isAwake) this.#parts.observer.onIgnored?.(voiceEndedAt, "asleep");
    return floor.isAwake;
  }
}
