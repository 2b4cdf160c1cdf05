import { existsSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../common/index.ts";
import {
  hashOf,
  latestRelease,
  type Release,
  readPublicKey,
  type Store,
  verifyRelease,
} from "../../curriculum/index.ts";
import { personaFor } from "../../device/index.ts";
import type { Manifest, ModelStore } from "../../models/index.ts";
import { requireUv, runnerDigest } from "../run-python.ts";
import { Base, type Pull, type Shape } from "./base.ts";
import { withDefaults } from "./defaults.ts";
import { stagesFor, type TrainingStage } from "./examples.ts";
import type { Settings } from "./fields.ts";
import { chooseGpus, findGpus, type Gpu, requireCompiler } from "./gpus.ts";
import { baseOf, pathIn, type Recipe, requirePaths } from "./recipe.ts";

/** What this machine lends to a run. */
export interface Surroundings {
  readonly manifest: Manifest;
  readonly models: ModelStore;
  readonly pull: Pull;
  readonly cacheFolder: string;
  readonly trainingFolder: string;
  readonly ownKey: string;
  readonly curriculum: Store | undefined;
}

/** A run, with its release verified and every setting decided. */
export interface Plan {
  readonly recipe: Recipe;
  readonly settings: Settings;
  readonly base: Base;
  readonly shape: Shape;
  readonly release: Release;
  readonly stages: readonly TrainingStage[];
  readonly gpus: readonly Gpu[];
  readonly cacheFolder: string;
  /** Of all that shapes the adapter. It names the folder, so the same recipe resumes and a changed one starts from nothing. */
  readonly fingerprint: string;
  readonly folder: string;
}

export async function planRun(recipe: Recipe, around: Surroundings): Promise<Plan> {
  const { written } = recipe;
  const { cacheFolder } = around;
  const model = baseOf(written, around.manifest, recipe.path);
  requirePaths(recipe);
  const gpus = chooseGpus(await findGpus(), written.machine ?? {});
  const settings = withDefaults(written, model, gpus.length > 0);
  const release = await openRelease(recipe, settings.curriculum, around);
  const stages = stagesFor(release, settings);
  if (stages.length === 0)
    throw new UserError("The release has only plain text, and pretraining.epochs is 0.");
  await requireUv();
  if (gpus.length > 0) await requireCompiler();

  const base = new Base(model, around.models, cacheFolder, around.pull);
  const shape = await base.shape();
  const fingerprint = await fingerprintOf(settings, release, base, gpus);
  const folder = join(around.trainingFolder, `${recipe.name}-${fingerprint}`);
  return { recipe, settings, base, shape, release, stages, gpus, cacheFolder, fingerprint, folder };
}

async function openRelease(
  recipe: Recipe,
  { folder, trust, practice }: Settings["curriculum"],
  around: Surroundings,
): Promise<Release> {
  const store = around.curriculum;
  const path = folder ? pathIn(recipe, folder) : store && latestRelease(store);
  if (!path)
    throw new UserError(
      "There is no release to train on. Review a curriculum and run teddy curriculum promote, or set curriculum.folder.",
    );
  const keys = trust ? [pathIn(recipe, trust)] : [around.ownKey].filter(existsSync);
  return verifyRelease(path, {
    signers: await Promise.all(keys.map(readPublicKey)),
    allowsPractice: practice,
    store,
  });
}

async function fingerprintOf(
  settings: Settings,
  { manifest }: Release,
  { model }: Base,
  gpus: readonly Gpu[],
): Promise<string> {
  const { model: result, curriculum: _, exam: __, machine, ...training } = settings;
  const arithmetic = [
    await runnerDigest(),
    gpus.length,
    machine.four_bit,
    machine.micro_batch,
    machine.accelerate !== "",
  ];
  const material = [model.files, manifest.parts.records, manifest.parts.pairs, [5, 8, 11].map(personaFor)];
  return hashOf([training, result.seed, arithmetic, material]).slice(0, 8);
}
