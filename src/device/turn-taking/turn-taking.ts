import { CLIP_MARGIN_MS, FRAME_MS, MAYBE_VOICE, SHORTEST_VOICE_MS } from "../../speech/index.ts";
import {
  hearingAgain,
  LONGEST_THOUGHT_MS,
  onUnderstood,
  whileEarly,
  whileHearing,
  whileThinking,
} from "./end-of-turn.ts";
import { whileSpeaking } from "./interruption.ts";
import {
  type Event,
  isAwake,
  stirred,
  type Transition,
  type TurnState,
  utteranceOf,
  type Waiting,
  waiting,
} from "./state.ts";

/** How long Teddy waits for a first word or a follow-up. Noise does not lengthen it. */
export const FOLLOW_UP_MS = 15_000;
/** A riddle takes longer to answer, and would be forgotten at sleep. */
export const PUZZLING_MS = 45_000;
/** A reply ends in a pause of its own. This much more covers a slow speaker and the room's echo. */
const ECHO_MS = 200;
/** A press that lasts this long is push-to-talk. */
const HOLD_MS = 700;
/** The longest story, from the slowest model. */
export const LONGEST_REPLY_MS = 300_000;

/** Decides who has the floor. It is pure: the time comes with each event, and the caller carries out the effects. */
export function advance(state: TurnState, event: Event): Transition {
  const { phase } = state;
  const { at } = event;
  switch (event.type) {
    case "frame":
      return onFrame(state, at, event.voice);
    case "pressed":
      return onPress({ ...state, heldSince: at }, at);
    case "released": {
      const wasHeld = at - (state.heldSince ?? at) >= HOLD_MS;
      return [{ ...state, heldSince: undefined, ...(wasHeld && { handedOverAt: at }) }];
    }
    case "called":
      return [awakeFrom(state, at)];
    case "understood":
      return phase.name === "thinking" ? onUnderstood(state, phase, event.words, at) : [state];
    case "nothing-heard":
      return afterNothing(state, at);
    case "whispered":
      return phase.name === "thinking" && phase.isEarly
        ? [afterNothing(state, at)[0], { type: "cancel" }]
        : [state];
    case "reply-started": {
      const isInterruptible = phase.name === "thinking" && phase.words?.need === "none";
      return [{ ...state, phase: { name: "speaking", since: at, isInterruptible } }];
    }
    case "reply-ended":
      return [
        {
          ...afterReply(state, at),
          ...(event.isPuzzling && isAwake(state) && { awakeUntil: at + PUZZLING_MS }),
        },
      ];
    case "dismissed":
      return fallAsleep(afterReply(state, at));
  }
}

/** Whether Teddy may speak unasked, because nobody has for `lullMs`. */
export function isFloorFree({ phase }: TurnState, at: number, lullMs: number): boolean {
  return phase.name === "waiting" && at - phase.since >= lullMs;
}

function onFrame(state: TurnState, at: number, voice: number): Transition {
  const { phase } = state;
  switch (phase.name) {
    case "waiting":
      return whileWaiting(state, phase, at, voice);
    case "hearing": {
      const voiceEndedAt = voice < MAYBE_VOICE ? phase.utterance.voiceEndedAt : at + FRAME_MS;
      return whileHearing(state, { ...phase.utterance, voiceEndedAt }, at);
    }
    case "thinking": {
      if (at - phase.since >= LONGEST_THOUGHT_MS * state.patience) return giveUp(state, at);
      const thinking = { ...phase, stirring: stirred(phase.stirring, at, voice) };
      return phase.isEarly ? whileEarly(state, thinking, at) : whileThinking(state, thinking, at);
    }
    case "speaking": {
      if (at - phase.since >= LONGEST_REPLY_MS * state.patience)
        return [afterReply(state, at), { type: "cancel" }];
      const [next, ...effects] = whileSpeaking(state, phase, at, voice);
      return [next.phase.name === "hearing" ? awakeFrom(next, at) : next, ...effects];
    }
  }
}

function whileWaiting(state: TurnState, { deafUntil }: Waiting, at: number, voice: number): Transition {
  if (at >= (state.awakeUntil ?? Number.POSITIVE_INFINITY)) return fallAsleep(state);
  if (at < deafUntil || voice < MAYBE_VOICE) return [state];
  const utterance = { from: Math.max(deafUntil, at - CLIP_MARGIN_MS), voiceEndedAt: at + FRAME_MS };
  return [{ ...state, phase: { name: "hearing", utterance } }];
}

function onPress(state: TurnState, at: number): Transition {
  const { phase } = state;
  const awake = awakeFrom(state, at);
  // A frightened child presses while talking, again and again, and must not lose what they have said.
  if ("utterance" in phase) return isAwake(state) ? [awake] : [awake, { type: "chime" }];
  const next =
    phase.name === "waiting" ? { ...awake, phase: { ...phase, since: at } } : afterReply(awake, at);
  return [next, { type: "cancel" }, { type: "chime" }];
}

function afterNothing(state: TurnState, at: number): Transition {
  const { phase, awakeUntil = Number.POSITIVE_INFINITY } = state;
  if (phase.name !== "thinking") return [state];
  const { utterance, stirring, isCheck, isEarly } = phase;
  if (isEarly) return [{ ...state, phase: { name: "hearing", utterance } }];
  // The child has finished, and what goes on is only noise.
  if (isCheck && utterance.hasWords)
    return [hearingAgain(state, { ...phase, utterance: { ...utterance, dueAt: at } }, at)];
  const idle = { ...state, phase: waiting(at) };
  if (at >= awakeUntil && (stirring?.sureMs ?? 0) < SHORTEST_VOICE_MS) return fallAsleep(idle);
  return [stirring ? { ...state, phase: { name: "hearing", utterance: utteranceOf(stirring) } } : idle];
}

/** What Teddy says in its sleep does not wake it. */
function afterReply(state: TurnState, at: number): TurnState {
  const phase = waiting(at, state.echo === "cancelled" ? 0 : at + ECHO_MS);
  return { ...(isAwake(state) ? awakeFrom(state, at) : state), phase };
}

function giveUp(state: TurnState, at: number): Transition {
  if (!isAwake(state)) return [{ ...state, phase: waiting(at) }, { type: "cancel" }];
  const phase = { name: "speaking", since: at, isInterruptible: false } as const;
  return [{ ...state, phase }, { type: "cancel" }, { type: "apologize" }];
}

function awakeFrom(state: TurnState, at: number): TurnState {
  return { ...state, awakeUntil: at + FOLLOW_UP_MS };
}

function fallAsleep(state: TurnState): Transition {
  return [{ ...state, awakeUntil: undefined, heldSince: undefined }, { type: "sleep" }];
}
