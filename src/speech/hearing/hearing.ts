import { FRAME_MS, joinSamples, splitIntoFrames } from "../audio/samples.ts";
import { CLIP_MARGIN_MS, planClips } from "./clips.ts";
import { mayBeWhispered } from "./soft-ending.ts";
import type { Guess, Transcriber } from "./transcriber.ts";
import { MAYBE_VOICE, type VoiceDetector } from "./voice-detector.ts";

/** Where the detector was unsure, the recogniser must be at least this sure, or the sound was not speech. */
const BELIEVABLE = { chanceOfNoWords: 0.5, confidence: -0.8 };

/** Less sure than this of a six-year-old, the recogniser has about two words in three wrong. */
const CLEAR = -0.6;

/** Words can be made out this soon after the voice. They count only if the recogniser is this sure of them. */
export const EARLY_MS = 128;
const SURE = -0.2;

export interface Heard {
  /** Empty if there was no speech. */
  readonly text: string;
  /** Somebody spoke, and the text is no more than a guess at it. */
  readonly isUnclear: boolean;
  /** The rest of the margin after the voice is unlikely to change the words. */
  readonly isSure: boolean;
}

export interface ScoredFrame {
  readonly samples: Float32Array;
  /** The voice detector's score. */
  readonly voice: number;
}

/** The words in `frames`, however long they run. */
export async function wordsIn(
  frames: readonly ScoredFrame[],
  transcriber: Transcriber,
  signal?: AbortSignal,
): Promise<Heard> {
  const guesses: Guess[] = [];
  let [hasSpeech, isSure] = [false, false];
  for (const { start, end, isSurelySpeech } of planClips(frames.map(({ voice }) => voice))) {
    const guess = await guessAt(frames.slice(start, end), transcriber, signal);
    signal?.throwIfAborted();
    hasSpeech ||= isSurelySpeech;
    isSure = guess.confidence > SURE;
    if (/[\p{L}\p{N}]/u.test(guess.text) && (isSurelySpeech || isBelievable(guess))) guesses.push(guess);
  }
  return {
    text: guesses.map(({ text }) => text).join(" "),
    isUnclear: hasSpeech && guesses.every(({ confidence }) => confidence < CLEAR),
    isSure,
  };
}

/** Hears a whole recording as the toy hears one turn. */
export async function wordsInRecording(
  recording: Float32Array,
  { detector, transcriber }: { detector: VoiceDetector; transcriber: Transcriber },
): Promise<string> {
  const frames = splitIntoFrames(recording);
  await detector.reset();
  const scores = await detector.score(frames);
  const scored = frames.map((samples, index) => ({ samples, voice: scores[index] ?? 0 }));
  const voiceEnd = scores.findLastIndex((score) => score >= MAYBE_VOICE) + 1;
  const [earlyEnd, marginEnd] = [voiceEnd + EARLY_MS / FRAME_MS, voiceEnd + CLIP_MARGIN_MS / FRAME_MS];
  const speech = scored.slice(0, earlyEnd);
  const hasSoftEnding = scored.slice(earlyEnd, marginEnd).some((frame) => mayBeWhispered(frame, speech));
  const early = hasSoftEnding ? undefined : await wordsIn(speech, transcriber);
  return (early?.isSure ? early : await wordsIn(scored, transcriber)).text;
}

/** A long turn is heard again at each pause, and most of its clips are as they were. A guess goes when its sound does. */
const guessesByFirstFrame = new WeakMap<ScoredFrame, { readonly length: number; readonly guess: Guess }>();

async function guessAt(
  clip: readonly ScoredFrame[],
  transcriber: Transcriber,
  signal?: AbortSignal,
): Promise<Guess> {
  const first = clip[0] as ScoredFrame;
  const known = guessesByFirstFrame.get(first);
  if (known?.length === clip.length) return known.guess;
  const guess = await transcriber.transcribe(joinSamples(clip.map(({ samples }) => samples)), signal);
  guessesByFirstFrame.set(first, { length: clip.length, guess });
  return guess;
}

function isBelievable({ chanceOfNoWords, confidence }: Guess): boolean {
  return chanceOfNoWords < BELIEVABLE.chanceOfNoWords && confidence > BELIEVABLE.confidence;
}
