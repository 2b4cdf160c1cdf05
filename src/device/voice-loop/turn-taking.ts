import {
  CLIP_MARGIN_MS,
  FRAME_MS,
  MAYBE_VOICE,
  SHORTEST_VOICE_MS,
  SURELY_VOICE,
} from "../../speech/index.ts";

/** A pause this long ends a turn. A child who goes on before Teddy has made a sound still loses nothing. */
export const END_OF_TURN_MS = 800;
/** How long Teddy waits for a first word or a follow-up. Noise does not lengthen it. */
export const FOLLOW_UP_MS = 15_000;
/** After this a turn is answered even if the voice goes on, or a television would hold the floor for ever. */
export const LONGEST_TURN_MS = 150_000;
/** A reply ends in a pause of its own. This much more covers a slow speaker and the room's echo. */
export const ECHO_MS = 200;

/** Every time is a position on the microphone's clock. */
export type Event =
  | { readonly type: "frame"; readonly at: number; readonly voice: number }
  | {
      readonly type: "button" | "called" | "may-yield" | "nothing-heard" | "reply-started" | "reply-ended";
      readonly at: number;
    };

export type Effect =
  | { readonly type: "answer"; readonly from: number; readonly to: number; readonly voiceEndedAt: number }
  | { readonly type: "cancel" | "chime" | "sleep" };

interface Utterance {
  readonly from: number;
  readonly voiceEndedAt: number;
}

type Phase =
  | { readonly name: "waiting"; readonly deafUntil: number }
  | { readonly name: "hearing"; readonly utterance: Utterance }
  | {
      readonly name: "thinking";
      readonly utterance: Utterance;
      /** What may be more speech, since the turn was judged over. */
      readonly next?: Utterance;
      readonly sureMs: number;
      /** Only once the words are routed, and are no emergency, can more speech take the turn back. */
      readonly mayYield?: boolean;
    }
  | { readonly name: "speaking" };

export interface TurnState {
  readonly phase: Phase;
  /** When Teddy dozes off if nobody is talking. Undefined while it is asleep. */
  readonly awakeUntil: number | undefined;
}

export type Transition = readonly [TurnState, ...Effect[]];

const WAITING: Phase = { name: "waiting", deafUntil: 0 };
export const ASLEEP: TurnState = { phase: WAITING, awakeUntil: undefined };
/** Waits for a first turn for as long as it takes. */
export const AWAKE: TurnState = { phase: WAITING, awakeUntil: Number.POSITIVE_INFINITY };

export function isAwake(state: TurnState): boolean {
  return state.awakeUntil !== undefined;
}

/** The earliest sound that may still be transcribed. */
export function neededFrom({ phase }: TurnState, now: number): number {
  return "utterance" in phase ? phase.utterance.from : now - CLIP_MARGIN_MS;
}

/** Decides who has the floor. It is pure: the time comes with each event, and the caller carries out the effects. */
export function advance(state: TurnState, event: Event): Transition {
  const { phase } = state;
  const awakeUntil = event.at + FOLLOW_UP_MS;
  switch (event.type) {
    case "frame":
      return onFrame(state, event.at, event.voice);
    case "button":
      return onButton(state, event.at);
    case "called":
      return [{ phase, awakeUntil }];
    case "may-yield":
      return phase.name === "thinking" ? whileThinking(state, { ...phase, mayYield: true }) : [state];
    case "nothing-heard": {
      const next = phase.name === "thinking" ? phase.next : undefined;
      return [{ ...state, phase: next ? { name: "hearing", utterance: next } : WAITING }];
    }
    case "reply-started":
      return [{ ...state, phase: { name: "speaking" } }];
    case "reply-ended":
      return [{ phase: { name: "waiting", deafUntil: event.at + ECHO_MS }, awakeUntil }];
  }
}

function onFrame(state: TurnState, at: number, voice: number): Transition {
  const { phase, awakeUntil = Number.POSITIVE_INFINITY } = state;
  switch (phase.name) {
    case "waiting": {
      if (at >= awakeUntil) return [ASLEEP, { type: "sleep" }];
      if (at < phase.deafUntil || voice < MAYBE_VOICE) return [state];
      const utterance = { from: Math.max(phase.deafUntil, at - CLIP_MARGIN_MS), voiceEndedAt: at + FRAME_MS };
      return [{ ...state, phase: { name: "hearing", utterance } }];
    }
    case "hearing":
      return whileHearing(state, voice < MAYBE_VOICE ? phase.utterance : extended(phase.utterance, at), at);
    case "thinking": {
      if (voice < MAYBE_VOICE) return [state];
      const next = extended(phase.next ?? { from: at - CLIP_MARGIN_MS }, at);
      return whileThinking(state, {
        ...phase,
        next,
        sureMs: phase.sureMs + (voice >= SURELY_VOICE ? FRAME_MS : 0),
      });
    }
    case "speaking":
      // With no echo cancellation, the voice in the room is Teddy's own.
      return [state];
  }
}

function whileHearing(state: TurnState, utterance: Utterance, at: number): Transition {
  const to = at + FRAME_MS;
  const isOver = to - utterance.voiceEndedAt >= END_OF_TURN_MS || isTooLong(utterance, to);
  if (!isOver) return [{ ...state, phase: { name: "hearing", utterance } }];
  return [
    { ...state, phase: { name: "thinking", utterance, sureMs: 0 } },
    { type: "answer", ...utterance, to },
  ];
}

function whileThinking(state: TurnState, phase: Extract<Phase, { name: "thinking" }>): Transition {
  const { utterance, next, sureMs, mayYield } = phase;
  const hasGoneOn = next && sureMs >= SHORTEST_VOICE_MS && !isTooLong(utterance, next.voiceEndedAt);
  if (!mayYield || !hasGoneOn) return [{ ...state, phase }];
  return [
    { ...state, phase: { name: "hearing", utterance: { ...next, from: utterance.from } } },
    { type: "cancel" },
  ];
}

function onButton(state: TurnState, at: number): Transition {
  const { phase } = state;
  const awakeUntil = at + FOLLOW_UP_MS;
  // A frightened child presses while talking, again and again, and must not lose what they have said.
  if ("utterance" in phase)
    return isAwake(state) ? [{ phase, awakeUntil }] : [{ phase, awakeUntil }, { type: "chime" }];
  const waiting: Phase = phase.name === "waiting" ? phase : { name: "waiting", deafUntil: at + ECHO_MS };
  return [{ phase: waiting, awakeUntil }, { type: "cancel" }, { type: "chime" }];
}

function extended({ from }: Pick<Utterance, "from">, voiceAt: number): Utterance {
  return { from, voiceEndedAt: voiceAt + FRAME_MS };
}

function isTooLong({ from }: Utterance, now: number): boolean {
  return now - from >= LONGEST_TURN_MS;
}
