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
import { pythonFolder, requireUv } from "../run-python.ts";
import { Base, type Pull, type Shape } from "./base.ts";
import { parametersOf, withDefaults } from "./defaults.ts";
import { stagesFor, type TrainingStage } from "./examples.ts";
import type { Settings } from "./fields.ts";
import { chooseGpus, findGpus, type Gpu } from "./gpus.ts";
import { baseOf, pathIn, type Recipe } from "./recipe.ts";
import { diskNeeds, memoryNeeds, type Need, PYTHON_BYTES } from "./room.ts";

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
  /** Named for all that shapes the adapter. So the same recipe resumes, and a changed one starts from nothing. */
  readonly folder: string;
  readonly needs: readonly Need[];
}

export async function planRun(recipe: Recipe, around: Surroundings): Promise<Plan> {
  const { written } = recipe;
  const { cacheFolder } = around;
  const model = baseOf(written, around.manifest, recipe.path);
  const gpus = chooseGpus(await findGpus(), written.machine ?? {});
  const settings = withDefaults(written, model, gpus.length > 0);
  const release = await openRelease(recipe, settings.curriculum, around);
  const stages = stagesFor(release, settings);
  if (stages.length === 0)
    throw new UserError("The release has only plain text, and pretraining.epochs is 0.");
  const { accelerate } = settings.machine;
  if (accelerate && !existsSync(pathIn(recipe, accelerate)))
    throw new UserError(`There is no ${pathIn(recipe, accelerate)}. Make it with: accelerate config`);
  await requireUv();

  const base = new Base(model, around.models, cacheFolder, around.pull);
  const shape = await base.shape();
  const folder = join(
    around.trainingFolder,
    `${recipe.name}-${fingerprintOf(settings, release, base, gpus)}`,
  );
  const needs = [
    ...memoryNeeds({ base: model, shape, settings, gpus, hasPairs: stages.includes("preference") }),
    ...(await diskNeeds([
      ...(await base.stillToFetch()),
      { bytes: existsSync(pythonFolder(cacheFolder)) ? 0 : PYTHON_BYTES, folder: cacheFolder },
      // The merged weights, the GGUF at its largest, and the checkpoints.
      { bytes: parametersOf(model) * 3.5, folder },
    ])),
  ];
  return { recipe, settings, base, shape, release, stages, gpus, cacheFolder, folder, needs };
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
      "There is no release to train on. Make one with teddy curriculum, or give its folder to --release.",
    );
  const keys = trust ? [pathIn(recipe, trust)] : [around.ownKey].filter(existsSync);
  return verifyRelease(path, {
    signers: await Promise.all(keys.map(readPublicKey)),
    allowsPractice: practice,
    store,
  });
}

function fingerprintOf(
  settings: Settings,
  { manifest }: Release,
  { model }: Base,
  gpus: readonly Gpu[],
): string {
  const {
    model: { seed },
    curriculum: _,
    exam: __,
    machine,
    ...training
  } = settings;
  const arithmetic = [gpus.length > 0, machine.four_bit, machine.micro_batch, machine.accelerate !== ""];
  const prompts = [5, 8, 11].map(personaFor);
  return hashOf([
    training,
    seed,
    arithmetic,
    prompts,
    model.files,
    manifest.parts.records,
    manifest.parts.pairs,
  ]).slice(0, 8);
}
