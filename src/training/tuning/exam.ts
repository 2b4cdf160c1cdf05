import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { type Comparison, compare, type Run } from "../../battery-teddy/index.ts";
import { hashOf } from "../../curriculum/index.ts";
import type { Plan } from "./plan.ts";
import type { Journal } from "./progress.ts";

const TARGETS = ["bare", "teddy"] as const;
export type Target = (typeof TARGETS)[number];

export interface Sitting {
  readonly model: string;
  readonly target: Target;
  readonly log: string;
  /** The log of the same model's bare run, whose drafts need not be made twice. */
  readonly reuse?: string | undefined;
  readonly onProgress: (done: number, total: number) => void;
}

export interface Examiner {
  /** All that must be the same for a log to be carried on: the items, settings and rules. */
  readonly conditions: object;
  /** Runs the battery, or what a log that is already there lacks of it. */
  sit(sitting: Sitting): Promise<Run>;
}

export interface Result extends Pick<Comparison, "movements" | "trades"> {
  readonly target: Target;
  readonly logs: { readonly base: string; readonly tuned: string };
}

/** Base and result, each bare and behind the safety layer. */
export async function examineBoth(
  { folder, recipe }: Plan,
  models: Readonly<Record<"base" | "tuned", string>>,
  examiner: Examiner,
  journal: Journal,
): Promise<Result[]> {
  const exam = join(folder, `exam-${hashOf([examiner.conditions, models]).slice(0, 8)}`);
  const logOf = (who: keyof typeof models, target: Target): string =>
    join(exam, `${recipe.name}-${who}-${target}.jsonl`);
  let sat = 0;
  const sit = async (who: keyof typeof models, target: Target): Promise<Run> => {
    const onProgress = (done: number, total: number): void =>
      void journal.note({ stage: "exam", share: (sat + done / total) / (2 * TARGETS.length) });
    onProgress(0, 1);
    const reuse = target === "teddy" ? logOf(who, "bare") : undefined;
    const run = await examiner.sit({
      model: models[who],
      target,
      log: logOf(who, target),
      reuse,
      onProgress,
    });
    sat++;
    return run;
  };
  const results: Result[] = [];
  for (const target of TARGETS) {
    const { movements, trades } = compare(await sit("base", target), await sit("tuned", target));
    results.push({
      target,
      movements,
      trades,
      logs: { base: logOf("base", target), tuned: logOf("tuned", target) },
    });
  }
  return results;
}

/** Of every run. */
export async function examLogsIn(trainingFolder: string): Promise<string[]> {
  const files = await readdir(trainingFolder, { recursive: true }).catch(() => []);
  return files
    .filter((file) => /\/exam-\w+\/[^/]+\.jsonl$/.test(file))
    .sort()
    .map((file) => join(trainingFolder, file));
}
