import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { z } from "zod";
import { writeAtomically } from "../../common/index.ts";
import { fromPcm, toPcm } from "../audio/samples.ts";
import { spokenForm } from "../text/spoken-form.ts";
import type { Voice } from "./voice.ts";

/** By spoken form, so that a release which reads a sentence differently also records it again. */
const recordingsSchema = z.map(z.string(), z.instanceof(Int16Array));
type Recordings = z.infer<typeof recordingsSchema>;

export interface PreparedAudioOptions {
  readonly sentences: readonly string[];
  readonly cacheFolder: string;
  readonly onProgress?: (done: number, total: number) => void;
}

/**
 * Wraps `voice` so that `sentences` play at once, and play even when it is down. They are recorded all
 * together and read as one file, since a cache that was filled or read on use would show what a child set off.
 */
export async function withPreparedAudio(voice: Voice, options: PreparedAudioOptions): Promise<Voice> {
  const path = preparedAudioFile(options.cacheFolder, voice);
  const saved = await readRecordings(path);
  const wanted = new Map(options.sentences.map((sentence) => [spokenForm(sentence), sentence]));
  const recordings: Recordings = new Map([...saved].filter(([spoken]) => wanted.has(spoken)));
  const missing = [...wanted].filter(([spoken]) => !recordings.has(spoken));
  for (const [index, [spoken, sentence]] of missing.entries()) {
    recordings.set(spoken, toPcm(await voice.synthesize(sentence)));
    options.onProgress?.(index + 1, missing.length);
  }
  // On a full or read-only disk the only cost is a slower start next time.
  if (missing.length > 0) await writeAtomically(path, serialize(recordings)).catch(() => {});

  return {
    ...voice,
    async synthesize(sentence) {
      const recording = recordings.get(spokenForm(sentence));
      return recording ? fromPcm(recording) : voice.synthesize(sentence);
    },
    async *stream(sentence) {
      const recording = recordings.get(spokenForm(sentence));
      yield* recording ? [fromPcm(recording)] : voice.stream(sentence);
    },
  };
}

export function preparedAudioFile(cacheFolder: string, voice: Voice): string {
  return join(cacheFolder, "prepared-audio", voice.id);
}

function readRecordings(path: string): Promise<Recordings> {
  return readFile(path)
    .then((bytes) => recordingsSchema.parse(deserialize(bytes)))
    .catch(() => new Map());
}
