import { setTimeout as delay } from "node:timers/promises";
import { UserError } from "../common/index.ts";
import {
  chime,
  MICROPHONE_PATIENCE_MS,
  type Microphone,
  openSystemSink,
  peakOf,
  resampleForHearing,
  SILENT_MICROPHONE,
  Speaker,
  type Voice,
  wordsInRecording,
} from "../speech/index.ts";
import type { Hearing } from "./engines.ts";

const LISTEN_MS = 500;
const CHIME_RATE = 22_050;
/** A player that cannot open its device has said so by then. */
const SETTLE_MS = 500;
const TEST_SENTENCE = "The little dog is playing in the garden.";
/** A healthy recogniser now and then gets one of these wrong. */
const KEY_WORDS = ["little", "dog", "playing", "garden"];

/** The loudest sample of a moment's listening. It throws, with the fix, if the microphone does not work. */
export async function listenBriefly(microphone: Microphone): Promise<number> {
  let peak = 0;
  for await (const { samples, positionMs } of microphone.frames(
    AbortSignal.timeout(MICROPHONE_PATIENCE_MS),
  )) {
    peak = Math.max(peak, peakOf(samples));
    if (positionMs >= LISTEN_MS) return peak;
  }
  throw new UserError(SILENT_MICROPHONE);
}

/** It throws, with the fix, if the speaker does not work. */
export async function playChime(device: string | undefined): Promise<void> {
  const speaker = new Speaker(openSystemSink(CHIME_RATE, device));
  speaker.play(chime(CHIME_RATE));
  const failure = await Promise.race([speaker.failure, delay(SETTLE_MS)]);
  await speaker.close();
  if (failure) throw failure;
}

/** It throws, with the fix, if the recogniser cannot follow the voice. */
export async function hearOwnVoice(voice: Voice, hearing: Hearing): Promise<void> {
  const sound = { samples: await voice.synthesize(TEST_SENTENCE), sampleRate: voice.sampleRate };
  const heard = await wordsInRecording(resampleForHearing(sound), hearing);
  const missed = KEY_WORDS.filter((word) => !heard.toLowerCase().includes(word));
  if (missed.length > 1)
    throw new UserError(
      `The voice said "${TEST_SENTENCE}", and "${heard}" was heard. Choose an English voice.`,
    );
}
