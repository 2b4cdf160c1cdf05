import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { counted, formatVersion, sha256Of, writeAtomically } from "../../common/index.ts";
import { TRAINING_STAGES, type TrainingStage } from "./examples.ts";
import type { Recipe } from "./recipe.ts";

export const STAGE_NAMES = {
  preparing: "Preparing",
  fetching: "Fetching the base model and PyTorch",
  pretraining: "Pretraining",
  fine_tuning: "Fine-tuning",
  preference: "Preference tuning",
  export: "Exporting",
  exam: "Examining",
} as const;
export type Stage = keyof typeof STAGE_NAMES;

const progressSchema = z.object({
  version: formatVersion(1),
  stage: z.enum(Object.keys(STAGE_NAMES) as Stage[]),
  /** Of the stage, from 0 to 1. */
  share: z.number(),
  losses: z.partialRecord(z.enum(TRAINING_STAGES), z.array(z.number())),
  /** Of the last run of the recipe that ended in a model. */
  folder: z.string().optional(),
  /** Those that stood in for the recipe's own settings, and that a resume needs too. */
  flags: z.array(z.string()).optional(),
  failure: z.string().optional(),
  isFinished: z.boolean(),
});
export type Progress = z.infer<typeof progressSchema>;

/** A recipe that has been edited has none, until it is run. */
function progressPath(trainingFolder: string, { path, written }: Recipe): string {
  return join(trainingFolder, "progress", `${sha256Of(JSON.stringify([path, written])).slice(0, 16)}.json`);
}

/** Only for showing. What a run resumes from is in its own folder. */
export async function readProgress(trainingFolder: string, recipe: Recipe): Promise<Progress | undefined> {
  const path = progressPath(trainingFolder, recipe);
  return existsSync(path)
    ? progressSchema.safeParse(JSON.parse(await readFile(path, "utf8"))).data
    : undefined;
}

/** How far a run has come, kept where the workbench can read it. */
export class Journal {
  readonly #path: string;
  readonly #onChange: (progress: Progress) => void;
  #progress: Progress = { version: 1, stage: "preparing", share: 0, losses: {}, isFinished: false };
  #saved: Promise<void> = Promise.resolve();
  #isStale = false;

  constructor(trainingFolder: string, recipe: Recipe, onChange: (progress: Progress) => void) {
    this.#path = progressPath(trainingFolder, recipe);
    this.#onChange = onChange;
  }

  /** Resolves when it is on the disk. A failure to write it is no reason to stop training. */
  note(change: Partial<Progress>): Promise<void> {
    this.#progress = { ...this.#progress, ...change };
    this.#onChange(this.#progress);
    if (this.#isStale) return this.#saved;
    this.#isStale = true;
    this.#saved = this.#saved.then(() => {
      this.#isStale = false;
      return writeAtomically(this.#path, JSON.stringify(this.#progress)).catch(() => {});
    });
    return this.#saved;
  }

  /** `losses` follow the first `after` steps. */
  noteLosses(
    stage: TrainingStage,
    { steps, after, losses }: { steps: number; after: number; losses: readonly number[] },
  ): void {
    const all = [...(this.#progress.losses[stage] ?? []).slice(0, after), ...losses];
    void this.note({ stage, share: all.length / steps, losses: { ...this.#progress.losses, [stage]: all } });
  }
}

export interface Stretch {
  readonly from: number;
  readonly to: number;
  readonly mean: number;
}

/** One step's loss is noisy, so a curve is read as the means of up to ten stretches. */
export function stretchesOf(losses: readonly number[]): Stretch[] {
  const count = Math.min(10, losses.length);
  return Array.from({ length: count }, (_, index) => {
    const [from = 0, to = 0] = [index, index + 1].map((edge) => Math.round((edge * losses.length) / count));
    return {
      from: from + 1,
      to,
      mean: losses.slice(from, to).reduce((sum, loss) => sum + loss, 0) / (to - from),
    };
  });
}

export function describeLoss(losses: readonly number[]): string {
  const stretches = stretchesOf(losses);
  const [first, last] = [stretches[0]?.mean.toFixed(2), stretches.at(-1)?.mean.toFixed(2)];
  if (first === undefined) return "There is no loss yet.";
  const steps = counted(losses.length, "step");
  if (first === last) return `The loss is ${last} after ${steps}.`;
  return `The loss ${Number(last) < Number(first) ? "fell" : "rose"} from ${first} to ${last} in ${steps}.`;
}

/** It changes only ten times in a stage, so it can be read aloud each time. */
export function milestoneOf({ stage, share }: Progress): string {
  return share < 0.1
    ? `${STAGE_NAMES[stage]}.`
    : `${STAGE_NAMES[stage]}: ${Math.floor(share * 10) * 10}% done.`;
}
