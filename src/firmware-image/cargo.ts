import { basename, join, parse } from "node:path";
import { stringify } from "smol-toml";
import { filesInUse, type LocalFile, type Model, type ModelStore } from "../models/index.ts";
import { approvedText, Checker, loadSafetyData, REGIONS, ScriptBook } from "../safety/index.ts";
import { ANNOUNCEMENTS, SEALED, type SealLabel } from "../sealed/index.ts";
import { joinSamples, preparedAudioFile, type Voice, withPreparedAudio, writeWav } from "../speech/index.ts";
import type { Ingredient } from "./ingredients.ts";
import { copyFile, write } from "./trees.ts";

/** A model of the manifest, or a maker's own. */
export interface Chosen {
  readonly weights: LocalFile;
  readonly listed: Model | undefined;
}

/** The models that go into a toy, and the means to run them here. */
export interface Cargo {
  readonly profile: string;
  readonly store: ModelStore;
  /** The voice detector, the transcriber and the encoder. */
  readonly others: readonly Model[];
  /** Where this machine keeps the scripts that it has recorded. */
  readonly cacheFolder: string;
  voice(): Promise<Chosen>;
  language(): Promise<Chosen>;
  withVoice(work: (voice: Voice) => Promise<void>): Promise<void>;
  /** Loads the language model, which then saves its reading of the persona in `cacheFolder`. */
  primeLanguage(cacheFolder: string): Promise<void>;
  onRecorded(done: number, total: number): void;
}

/** Fills the seal's folder with all but the language model. Scripts are recorded for every region, since a parent can change it. */
export async function fillSeal(cargo: Cargo, release: string, seal: string): Promise<void> {
  const { store, cacheFolder } = cargo;
  await write(
    join(seal, SEALED.label),
    stringify({ version: 1, release, profile: cargo.profile } satisfies SealLabel),
  );
  for (const model of cargo.others)
    for (const path of Object.values(filesInUse(model)).map((file) => store.pathOf(model, file)))
      await copyFile(path, join(seal, SEALED.store, model.id, basename(path)));
  const { path } = (await cargo.voice()).weights;
  for (const ending of ["", ".json"])
    await copyFile(`${path}${ending}`, join(seal, SEALED.voice, `${parse(path).name}.onnx${ending}`));

  const { scripts, helpers, vocabulary, checkRules } = await loadSafetyData();
  const checker = new Checker(vocabulary, checkRules);
  const books = REGIONS.map((region) => new ScriptBook(scripts, helpers, region, checker));
  const sentences = books.flatMap((book) => book.sentences.map(approvedText));
  await cargo.withVoice(async (live) => {
    const voice = await withPreparedAudio(live, { sentences, cacheFolder, onProgress: cargo.onRecorded });
    await copyFile(preparedAudioFile(cacheFolder, voice), preparedAudioFile(join(seal, SEALED.cache), voice));
    for (const script of Object.values(ANNOUNCEMENTS)) {
      const lines = books[0]?.say(script, { variation: 0 }) ?? [];
      const samples = joinSamples(
        await Promise.all(lines.map((line) => voice.synthesize(approvedText(line)))),
      );
      await writeWav(join(seal, SEALED.announcements, `${script}.wav`), {
        samples,
        sampleRate: voice.sampleRate,
      });
    }
  });
}

/** Fills the root of the language model's slot. A model that will not load is refused here, and not by a child's toy. */
export async function fillLanguage(cargo: Cargo, root: string): Promise<void> {
  const { path } = (await cargo.language()).weights;
  await cargo.primeLanguage(join(root, SEALED.cache));
  await copyFile(path, join(root, `${parse(path).name}.gguf`));
}

export function describeModel(model: Model): Ingredient {
  const { source } = model;
  const origin = "hub" in source ? source.hub : source.npm;
  return { kind: "model", name: model.id, version: `${origin} ${source.revision}`, licence: model.licence };
}

export function describeChosen({ weights, listed }: Chosen): Ingredient {
  if (listed) return describeModel(listed);
  return {
    kind: "model",
    name: basename(weights.path),
    version: `SHA-256 ${weights.sha256}`,
    licence: "the maker's own",
  };
}
