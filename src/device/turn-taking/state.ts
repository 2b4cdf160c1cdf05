import { CLIP_MARGIN_MS, FRAME_MS, MAYBE_VOICE, SURELY_VOICE } from "../../speech/index.ts";

/** What is known of the words so far. */
export interface Words {
  readonly isFinished: boolean;
  /** No voice can stop the reply to either of the first two, and an emergency's does not wait for a pause. */
  readonly need: "emergency" | "grown-up" | "none";
}

/** Every time is a position on the microphone's clock. */
export type Event = { readonly at: number } & Happening;

export type Happening =
  | { readonly type: "frame"; readonly voice: number }
  | { readonly type: "understood"; readonly words: Words }
  | { readonly type: "pressed" | "released" | "called" | "nothing-heard" }
  /** A sound just after the voice, too soft for the detector. */
  | { readonly type: "whispered" }
  | { readonly type: "reply-started" | "dismissed" }
  | { readonly type: "reply-ended"; readonly isPuzzling?: boolean };

/** Work on an `answer` starts at once, but nothing of it is heard before `go-ahead`, which `hold` takes back. */
export type Effect =
  | ({ readonly type: "answer"; readonly to: number } & Utterance)
  | { readonly type: "go-ahead" | "hold" | "cancel" | "chime" | "hum" | "apologize" | "sleep" };

export interface Utterance {
  readonly from: number;
  readonly voiceEndedAt: number;
  /** When it stopped Teddy speaking, if it did. */
  readonly interruptedAt?: number;
  /** Some of it has been made into words. */
  readonly hasWords?: boolean;
  /** From then it is answered, pause or none. */
  readonly dueAt?: number;
  /** When it was last searched for an emergency, for want of a pause. */
  readonly checkedAt?: number;
  /** When an early answer to it was last begun. Each pause gets one. */
  readonly triedAt?: number;
}

/** What may be a voice, heard while Teddy has the floor. */
export interface Stirring {
  readonly startedAt: number;
  readonly voiceEndedAt: number;
  readonly maybeMs: number;
  readonly sureMs: number;
}

export interface Waiting {
  readonly name: "waiting";
  readonly since: number;
  readonly deafUntil: number;
}

export interface Hearing {
  readonly name: "hearing";
  readonly utterance: Utterance;
}

export interface Thinking {
  readonly name: "thinking";
  readonly since: number;
  readonly utterance: Utterance;
  /** The voice has not paused, so only an emergency is answered. */
  readonly isCheck: boolean;
  /** The pause is still too short to mean anything. Any sound takes the answer back, whatever it is. */
  readonly isEarly?: boolean;
  readonly stirring?: Stirring | undefined;
  readonly words?: Words;
  readonly hasGoAhead?: boolean;
  readonly hummedAt?: number;
}

export interface Speaking {
  readonly name: "speaking";
  readonly since: number;
  readonly isInterruptible: boolean;
  readonly stirring?: Stirring | undefined;
}

export interface TurnState {
  readonly phase: Waiting | Hearing | Thinking | Speaking;
  /** When Teddy dozes off if nobody is talking. Undefined while it is asleep. */
  readonly awakeUntil: number | undefined;
  /** Whether the microphone hears the speaker. A device that claims to cancel the echo must first be seen to. */
  readonly echo: "heard" | "untested" | "cancelled";
  /** Multiplies the time that an answer may take. */
  readonly patience: number;
  readonly heldSince?: number | undefined;
  /** When the button was last let go after push-to-talk. */
  readonly handedOverAt?: number;
}

export type Transition = readonly [TurnState, ...Effect[]];

export function waiting(since: number, deafUntil = 0): Waiting {
  return { name: "waiting", since, deafUntil };
}

/** Awake, it waits for a first turn for as long as it takes. */
export function initialState({ isAwake = false, cancelsEcho = false, patience = 1 } = {}): TurnState {
  return {
    phase: waiting(0),
    awakeUntil: isAwake ? Number.POSITIVE_INFINITY : undefined,
    echo: cancelsEcho ? "untested" : "heard",
    patience,
  };
}

export function isAwake(state: TurnState): boolean {
  return state.awakeUntil !== undefined;
}

/** The earliest sound that may still be transcribed. */
export function neededFrom({ phase }: TurnState, now: number): number {
  if ("utterance" in phase) return phase.utterance.from;
  return ((phase.name === "speaking" ? phase.stirring?.startedAt : undefined) ?? now) - CLIP_MARGIN_MS;
}

/** `earlier`, with one more frame. */
export function stirred(earlier: Stirring | undefined, at: number, voice: number): Stirring | undefined {
  if (voice < MAYBE_VOICE) return earlier;
  return {
    startedAt: earlier?.startedAt ?? at,
    voiceEndedAt: at + FRAME_MS,
    maybeMs: (earlier?.maybeMs ?? 0) + FRAME_MS,
    sureMs: (earlier?.sureMs ?? 0) + (voice >= SURELY_VOICE ? FRAME_MS : 0),
  };
}

export function utteranceOf({ startedAt, voiceEndedAt }: Stirring): Utterance {
  return { from: startedAt - CLIP_MARGIN_MS, voiceEndedAt };
}
