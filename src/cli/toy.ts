import {
  buildToy,
  type Faculties,
  loadSecrets,
  type Room,
  type Toy,
  type WakeMode,
} from "../device/index.ts";
import type { LanguageModel } from "../models/index.ts";
import { approvedText } from "../safety/index.ts";
import { withPreparedAudio } from "../speech/index.ts";
import type { Engines } from "./engines.ts";
import { progressMeter, showStatus } from "./output.ts";
import type { Setup } from "./setup.ts";

/** Starts every engine but the language model, which it is given. */
export async function startFaculties(
  { folders }: Setup,
  engines: Engines,
  languageModel: Promise<LanguageModel>,
): Promise<Faculties> {
  showStatus("Starting...");
  const [safety, secrets, model, hearing, liveVoice] = await Promise.all([
    engines.safety(),
    loadSecrets(),
    languageModel,
    engines.hearing(),
    engines.voice(),
  ]);
  const show = progressMeter();
  const voice = await withPreparedAudio(liveVoice, {
    sentences: safety.book.sentences.map(approvedText),
    cacheFolder: folders.cache,
    onProgress: (done, total) => show("Recording the safety scripts, once for this voice", done / total),
  });
  showStatus("");
  return { safety, secrets, model, voice, ...hearing };
}

/** Starts the engines, and puts the toy together as the settings say. */
export async function assembleToy(
  setup: Setup,
  engines: Engines,
  languageModel: Promise<LanguageModel>,
  room: Omit<Room, "wake" | "volume"> & { readonly wake: WakeMode },
): Promise<Toy> {
  const [wake, faculties] = await Promise.all([
    room.wake === "porcupine" ? engines.porcupine() : room.wake,
    startFaculties(setup, engines, languageModel),
  ]);
  const { volume, patience } = setup.settings;
  return buildToy(faculties, { ...room, wake, volume, patience });
}
