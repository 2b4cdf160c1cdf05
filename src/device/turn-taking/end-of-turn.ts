import { EARLY_MS, FRAME_MS, SHORTEST_VOICE_MS } from "../../speech/index.ts";
import {
  type Effect,
  isAwake,
  type Thinking,
  type Transition,
  type TurnState,
  type Utterance,
  type Words,
} from "./state.ts";

/** How long a pause ends a turn. A child who goes on before Teddy has made a sound still loses nothing. */
export const PAUSE_MS = {
  /** It ends no turn, but work on the answer begins. */
  early: EARLY_MS,
  /** The button has been let go. Children let go during their last word. */
  handedOver: 192,
  finished: 800,
  unfinished: 2000,
  /** The button is held. It has a limit, because a child may be sitting on it. */
  held: 8000,
} as const;

/** After this a turn is answered even if the voice goes on, or a television would hold the floor for ever. */
export const LONGEST_TURN_MS = 150_000;
/** The same, from when the child is known to need a grown-up. It leaves them time to finish telling. */
const LONGEST_TELLING_MS = 20_000;
/** A voice that never pauses is searched for an emergency this often, a little more than this much of it. */
const CHECK = { everyMs: 8000, overlapMs: 3000 };
/** A child who speaks on for longer than this after letting go has not handed over. */
const LAST_WORD_MS = 400;
/** Since the child's last word, or the last hum. */
const HUM_AFTER_MS = 3200;
/** The engines' own deadlines come first. This is for whatever they miss. */
export const LONGEST_THOUGHT_MS = 60_000;

const FINISHED: Words = { isFinished: true, need: "none" };
const UNKNOWN: Words = { isFinished: false, need: "none" };

export function whileHearing(state: TurnState, utterance: Utterance, at: number): Transition {
  const to = at + FRAME_MS;
  const { from, voiceEndedAt, checkedAt = from, triedAt = from } = utterance;
  const think = (how: Partial<Thinking>, soundFrom = from): Transition => [
    { ...state, phase: { name: "thinking", since: at, utterance, isCheck: false, ...how } },
    { type: "answer", ...utterance, from: soundFrom, to },
  ];
  if (hasPaused(state, utterance, to)) return think({});
  // Asleep, it would be at work on every breath of a television. A turn that is handed over is about to end anyway.
  const isWorthIt = isAwake(state) && !hasPaused(state, utterance, voiceEndedAt + PAUSE_MS.handedOver);
  if (isWorthIt && triedAt < voiceEndedAt && to >= voiceEndedAt + PAUSE_MS.early)
    return think({ isEarly: true, utterance: { ...utterance, triedAt: to } });
  if (to - checkedAt < CHECK.everyMs || voiceEndedAt < to)
    return [{ ...state, phase: { name: "hearing", utterance } }];
  const checked = { ...utterance, checkedAt: to };
  return think({ isCheck: true, utterance: checked }, Math.max(from, checkedAt - CHECK.overlapMs));
}

/** An early answer counts for nothing until the pause is one that would have begun an answer anyway. */
export function whileEarly(state: TurnState, phase: Thinking, at: number): Transition {
  const { utterance, stirring, words } = phase;
  if (stirring) {
    const [next, ...effects] = whileHearing(state, { ...utterance, voiceEndedAt: stirring.voiceEndedAt }, at);
    return [next, { type: "cancel" }, ...effects];
  }
  if (!hasPaused(state, utterance, at + FRAME_MS)) return [{ ...state, phase }];
  const inEarnest = { ...phase, isEarly: false };
  return words ? onUnderstood(state, inEarnest, words, at) : whileThinking(state, inEarnest, at);
}

export function onUnderstood(state: TurnState, phase: Thinking, words: Words, at: number): Transition {
  if (phase.isEarly) return [{ ...state, phase: { ...phase, words } }];
  const due = words.need === "grown-up" && { dueAt: at + LONGEST_TELLING_MS };
  const utterance = { ...due, ...phase.utterance, hasWords: true };
  return whileThinking(state, { ...phase, utterance, words }, at);
}

export function whileThinking(state: TurnState, phase: Thinking, at: number): Transition {
  const { utterance, words, hasGoAhead = false, hummedAt = utterance.voiceEndedAt } = phase;
  const become = (change: Partial<Thinking>, ...effects: Effect[]): Transition => [
    { ...state, phase: { ...phase, ...change } },
    ...effects,
  ];
  if (words && hasGoneOn(state, phase, words)) return [hearingAgain(state, phase, at), { type: "cancel" }];
  const now = at + FRAME_MS;
  const isOver = isOverdue(utterance, now) || now >= turnEndsAt(state, utterance, words ?? UNKNOWN);
  if (words && isOver !== hasGoAhead)
    return become({ hasGoAhead: isOver }, { type: isOver ? "go-ahead" : "hold" });
  const isKeptWaiting = isAwake(state) && isOver && (hasGoAhead || !phase.isCheck);
  return isKeptWaiting && at - hummedAt >= HUM_AFTER_MS
    ? become({ hummedAt: at }, { type: "hum" })
    : become({});
}

/** Takes up the same utterance again, with whatever has been said since. */
export function hearingAgain(state: TurnState, { utterance, stirring }: Thinking, at: number): TurnState {
  const { voiceEndedAt } = stirring ?? utterance;
  // On a slow board, checks would otherwise follow each other with no gap, and fall ever further behind.
  const checkedAt = Math.max(utterance.checkedAt ?? utterance.voiceEndedAt, at - CHECK.everyMs / 2);
  return { ...state, phase: { name: "hearing", utterance: { ...utterance, voiceEndedAt, checkedAt } } };
}

function hasPaused(state: TurnState, utterance: Utterance, now: number): boolean {
  const pauseEndsAt = Math.min(
    utterance.voiceEndedAt + PAUSE_MS.finished,
    turnEndsAt(state, utterance, FINISHED),
  );
  return now >= pauseEndsAt || isOverdue(utterance, now);
}

/** If nothing more is said. */
function turnEndsAt(
  { heldSince, handedOverAt }: TurnState,
  { from, voiceEndedAt }: Utterance,
  words: Words,
): number {
  if (words.need === "emergency") return voiceEndedAt;
  if (heldSince !== undefined) return Math.max(heldSince, voiceEndedAt) + PAUSE_MS.held;
  const isHandedOver =
    handedOverAt !== undefined && handedOverAt > from && voiceEndedAt <= handedOverAt + LAST_WORD_MS;
  if (isHandedOver) return voiceEndedAt + PAUSE_MS.handedOver;
  return voiceEndedAt + (words.isFinished ? PAUSE_MS.finished : PAUSE_MS.unfinished);
}

/** Within the pause that a child is allowed, a murmur will do. After it, the voice must be sure. */
function hasGoneOn(state: TurnState, { utterance, stirring, isCheck }: Thinking, words: Words): boolean {
  if (words.need === "emergency") return false;
  if (isCheck) return true;
  if (!stirring || isOverdue(utterance, stirring.voiceEndedAt)) return false;
  const isInTime = stirring.startedAt < turnEndsAt(state, utterance, words);
  return (isInTime ? stirring.maybeMs : stirring.sureMs) >= SHORTEST_VOICE_MS;
}

function isOverdue({ from, dueAt = Number.POSITIVE_INFINITY }: Utterance, now: number): boolean {
  return now >= Math.min(dueAt, from + LONGEST_TURN_MS);
}
