import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { counted, describeError, UserError } from "../../common/index.ts";
import { Store } from "../../curriculum/index.ts";
import { Manifest, ModelStore } from "../../models/index.ts";
import * as training from "../../training/index.ts";
import { findFolders } from "../folders.ts";
import { EXIT, print, printJson, showStatus, tell } from "../output.ts";
import { examinerFor } from "../tuned-examiner.ts";
import { type CurriculumOptions, folderOf } from "./curricula/shared.ts";
import { pullWithProgress } from "./models.ts";

interface TrainOptions extends CurriculumOptions {
  readonly release?: string;
  readonly trust?: string;
  readonly practice?: boolean;
  readonly check?: boolean;
  readonly fresh?: boolean;
  readonly json?: boolean;
}

export async function train(name: string, options: TrainOptions): Promise<void> {
  const folders = findFolders();
  const asWritten = await new training.Shelf(folders.recipes).find(name);
  const recipe = withFlags(asWritten, options);
  if (options.check) return check(recipe, options);
  // Every stage is safe against a kill, so there is nothing to wind up.
  const stop = (): never => {
    tell(
      options.fresh
        ? "Stopped. To keep what is in its folder, leave out --fresh next time."
        : "Stopped. The same command resumes it.",
    );
    process.exit(EXIT.done);
  };
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, stop);
  await training.lockTrainer(folders.training, recipe.path, stop);
  const journal = new training.Journal(folders.training, asWritten, announcer());
  try {
    await journal.note({
      flags: flagsOf(options),
      folder: (await training.readProgress(folders.training, asWritten))?.folder,
    });
    await run(recipe, options, journal);
    await journal.note({ isFinished: true });
  } catch (error) {
    await journal.note({ failure: describeError(error) });
    throw error;
  }
}

function withFlags(recipe: training.Recipe, { release, trust, practice }: TrainOptions): training.Recipe {
  const flags = {
    ...(release && { folder: resolve(release) }),
    ...(trust && { trust: resolve(trust) }),
    ...(practice && { practice }),
  };
  if (Object.keys(flags).length === 0) return recipe;
  return {
    ...recipe,
    written: { ...recipe.written, curriculum: { ...recipe.written.curriculum, ...flags } },
  };
}

function flagsOf({ release, trust, practice }: TrainOptions): string[] {
  const flags = [
    release && `--release=${resolve(release)}`,
    trust && `--trust=${resolve(trust)}`,
    practice && "--practice",
  ];
  return flags.filter((flag) => typeof flag === "string");
}

async function prepare(
  recipe: training.Recipe,
  options: TrainOptions,
): Promise<[training.Plan, training.Examiner]> {
  const { models, cache, training: trainingFolder, curriculumKey } = findFolders();
  const hasCurriculum = options.curriculum !== undefined || Store.isIn(folderOf(options));
  const plan = await training.planRun(recipe, {
    manifest: await Manifest.load(),
    models: new ModelStore(models, cache),
    pull: pullWithProgress,
    cacheFolder: cache,
    trainingFolder,
    ownKey: curriculumKey,
    curriculum: hasCurriculum ? Store.open(folderOf(options)) : undefined,
  });
  const examiner = await examinerFor(plan);
  const { records, pairs } = plan.release.manifest.parts;
  const stages = plan.stages.map((stage) => training.STAGE_NAMES[stage].toLowerCase()).join(", ");
  const hardware = plan.gpus.map(({ name }) => name).join(" and ") || "the CPU";
  tell(`The release verifies: ${counted(records.count, "record")} and ${counted(pairs.count, "pair")}.`);
  tell(`${plan.base.model.id} on ${hardware}: ${stages}, export and exam, in ${plan.folder}`);
  return [plan, examiner];
}

async function check(recipe: training.Recipe, options: TrainOptions): Promise<void> {
  const [plan] = await prepare(recipe, options);
  const needs = await training.needsOf(plan, options.fresh);
  const misfits = training.misfitsIn(needs);
  for (const need of misfits ? [] : needs) print(`It needs ${training.describeNeed(need)}.`);
  print(misfits ?? "It should fit.");
  if (misfits) process.exitCode = EXIT.checkFailed;
}

async function run(recipe: training.Recipe, options: TrainOptions, journal: training.Journal): Promise<void> {
  const [plan, examiner] = await prepare(recipe, options);
  await training.clearExport(plan);
  const misfits = training.misfitsIn(await training.needsOf(plan, options.fresh));
  if (misfits) throw new UserError(misfits);
  if (options.fresh) await training.forgetRun(plan);
  if (existsSync(plan.folder)) tell("It resumes from where it stopped.");
  if (!existsSync(training.pythonFolder(plan.cacheFolder)))
    tell("The first run installs PyTorch, about 6 GB.");
  const card = await training.tune(plan, examiner, journal);
  if (!card) return print("This machine's part is done. The main one exports and examines the model.");
  showStatus("");
  if (options.json) printJson(card);
  else print(training.formatCard(card));
  tell(
    "Nothing uses it until you say so. Read its failures in teddy workbench, and try it with teddy chat --model.",
  );
}

/** A line at each tenth of a stage. A line that redrew itself would have a screen reader talk without end. */
function announcer(): (progress: training.Progress) => void {
  let last = "";
  return (progress) => {
    const milestone = training.milestoneOf(progress);
    if (milestone === last || progress.failure || progress.isFinished || progress.stage === "preparing")
      return;
    last = milestone;
    const losses = progress.losses[progress.stage as keyof typeof progress.losses];
    tell(losses?.length ? `${milestone} ${training.describeLoss(losses)}` : milestone);
  };
}
