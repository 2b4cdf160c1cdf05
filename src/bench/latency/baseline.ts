import { setTimeout as delay } from "node:timers/promises";
import { type Faculties, PAUSE_MS } from "../../device/index.ts";
import { CUT_SHORT, type Exchange } from "../../models/index.ts";
import {
  FRAME_MS,
  HEARING_RATE,
  joinSamples,
  MAYBE_VOICE,
  type ScoredFrame,
  SentenceSplitter,
  Speaker,
  speakable,
  wordsIn,
} from "../../speech/index.ts";
import type { Question } from "./questions.ts";
import { BenchRoom } from "./room.ts";
import type { Stopwatch } from "./stopwatch.ts";
import { BREATH_MS, type Timed } from "./teddy.ts";

/**
 * The same engines in turn, warm, with `history` already read: wait, transcribe, draft a sentence, say it.
 * It spends no time on safety, and nothing competes with it for the cores. Only the bench's ear hears it.
 */
export async function askBaseline(
  question: Question,
  history: readonly Exchange[],
  stopwatch: Stopwatch,
): Promise<Timed> {
  const { faculties } = stopwatch;
  const { model, transcriber, voice } = faculties;
  const room = new BenchRoom();
  const speaker = new Speaker(room.openSink(voice.sampleRate));
  try {
    await model.keepOnly(history);
    stopwatch.reset();
    const samples = joinSamples([new Float32Array((BREATH_MS / 1000) * HEARING_RATE), question.samples]);
    const [endedAt, frames] = await Promise.all([room.say(samples), listenToOneTurn(room, faculties)]);
    const sentence = await firstSentence(faculties, history, (await wordsIn(frames, transcriber)).text);
    const { finished } = speaker.play(await voice.synthesize(sentence), () => room.expectSentence());
    let isOver = false;
    void finished.then(() => {
      isOver = true;
    });
    while (room.reply.firstSoundAt === undefined && !isOver) await delay(FRAME_MS);
    const { firstSoundAt = performance.now() } = room.reply;
    return { firstSoundMs: firstSoundAt - endedAt, stages: stopwatch.stagesBetween(endedAt, firstSoundAt) };
  } finally {
    await speaker.close();
  }
}

async function listenToOneTurn(room: BenchRoom, { detector }: Faculties): Promise<ScoredFrame[]> {
  const frames: ScoredFrame[] = [];
  let quietMs = 0;
  for await (const { samples } of room.frames(new AbortController().signal)) {
    const [voice = 0] = await detector.score([samples]);
    frames.push({ samples, voice });
    quietMs = voice >= MAYBE_VOICE ? 0 : quietMs + FRAME_MS;
    if (quietMs >= PAUSE_MS.finished && !room.isSpokenTo) break;
  }
  return frames;
}

async function firstSentence(
  { model }: Faculties,
  history: readonly Exchange[],
  heard: string,
): Promise<string> {
  const splitter = new SentenceSplitter();
  for await (const chunk of model.draft({ history, heard, replySoFar: "" }, new AbortController().signal)) {
    if (chunk === CUT_SHORT) break;
    const sentence = splitter.push(chunk).map(speakable).find(Boolean);
    if (sentence) return sentence;
  }
  return speakable(splitter.end().join(" "));
}
