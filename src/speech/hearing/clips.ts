import { FRAME_MS } from "../audio/samples.ts";
import { MAYBE_VOICE, SHORTEST_VOICE_MS, SURELY_VOICE } from "./voice-detector.ts";

/** Kept on each side of a voice: the detector is late for soft sounds such as "h" and early for "s". */
export const CLIP_MARGIN_MS = 512;

const frames = (ms: number): number => Math.round(ms / FRAME_MS);
/** Words closer together than this are transcribed together, since each helps with the other. */
const LONGEST_PAUSE = frames(2500);
/** On longer clips the recogniser skips words or loops. */
const LONGEST_CLIP = frames(12_000);
/** This much sure voice is speech, whatever the recogniser thinks. A sneeze has about half of it. */
const SURE_SPEECH = frames(256);
const VALLEY_WIDTH = 5;

interface Span {
  readonly start: number;
  readonly end: number;
}

/** Frames `start` up to `end`, to be transcribed at one go. */
export interface Clip extends Span {
  readonly isSurelySpeech: boolean;
}

/** Picks what is worth transcribing, from the voice detector's score for each frame. */
export function planClips(scores: readonly number[]): Clip[] {
  const count = ({ start, end }: Span, least: number): number =>
    scores.slice(start, end).filter((score) => score >= least).length;
  const margin = frames(CLIP_MARGIN_MS);
  return voicedSpans(scores)
    .map(({ start, end }) => ({
      start: Math.max(0, start - margin),
      end: Math.min(scores.length, end + margin),
    }))
    .flatMap((span) => splitAtPauses(span, scores))
    .filter((span) => count(span, MAYBE_VOICE) >= frames(SHORTEST_VOICE_MS))
    .map((span) => ({ ...span, isSurelySpeech: count(span, SURELY_VOICE) >= SURE_SPEECH }));
}

function voicedSpans(scores: readonly number[]): Span[] {
  const spans: { start: number; end: number }[] = [];
  for (const [index, score] of scores.entries()) {
    if (score < MAYBE_VOICE) continue;
    const last = spans.at(-1);
    if (last && index - last.end <= LONGEST_PAUSE) last.end = index + 1;
    else spans.push({ start: index, end: index + 1 });
  }
  return spans;
}

function splitAtPauses({ start, end }: Span, scores: readonly number[]): Span[] {
  const spans: Span[] = [];
  let from = start;
  while (end - from > LONGEST_CLIP) {
    const shortest = Math.floor(LONGEST_CLIP / 3);
    const cut = quietestFrame(from + shortest, Math.min(from + LONGEST_CLIP, end - shortest), scores);
    spans.push({ start: from, end: cut });
    from = cut;
  }
  return [...spans, { start: from, end }];
}

function quietestFrame(from: number, to: number, scores: readonly number[]): number {
  const depths = Array.from({ length: to - from }, (_, offset) =>
    scores.slice(from + offset, from + offset + VALLEY_WIDTH).reduce((sum, score) => sum + score, 0),
  );
  return Math.min(to, from + depths.indexOf(Math.min(...depths)) + Math.floor(VALLEY_WIDTH / 2));
}
