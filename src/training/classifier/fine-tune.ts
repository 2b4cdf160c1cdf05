import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  type Card,
  classifierFiles,
  HARMLESS,
  kindOf,
  routeOf,
  TASKS,
  type Task,
} from "../../safety/index.ts";
import { runPython } from "../run-python.ts";
import type { Row } from "./rows.ts";

/** The PyTorch weights from which the manifest's ONNX encoder was exported. */
const TRAINABLE = {
  model: "sentence-transformers/all-MiniLM-L6-v2",
  revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
};

type Grouping = (label: string) => string | boolean;

/** The loss is taken at each level, so that the wrong route costs more than the wrong topic. */
const GROUPINGS: Readonly<Record<Task, readonly Grouping[]>> = {
  heard: [String, kindOf, routeOf],
  "follow-ups": [String, (label) => label === HARMLESS["follow-ups"]],
  drafts: [String, (label) => label === HARMLESS.drafts],
};

export interface FineTuning {
  readonly epochs: readonly (readonly Row[])[];
  readonly labels: Card["labels"];
  readonly seed: number;
  /** The adapter's. With 0 the encoder stays frozen, and only the heads learn. */
  readonly rank: number;
  /** Weights of the same rank to carry on from. */
  readonly start: string | undefined;
  readonly folder: string;
  readonly cacheFolder: string;
  readonly onProgress: (share: number) => void;
}

/** Writes the classifier's weights into `folder`. */
export async function fineTune({
  epochs,
  labels,
  seed,
  rank,
  start,
  folder,
  cacheFolder,
  onProgress,
}: FineTuning): Promise<void> {
  const groupingsOf = (task: Task): number[][] =>
    GROUPINGS[task].map((groupOf) =>
      labels[task].map(groupOf).map((group, _, groups) => groups.indexOf(group)),
    );
  const job = {
    ...TRAINABLE,
    seed,
    rank,
    start,
    groupings: Object.fromEntries(TASKS.map((task) => [task, groupingsOf(task)])),
    epochs: epochs.map((rows) =>
      rows.map(({ task, label, ...passage }) => ({
        ...passage,
        head: task,
        label: labels[task].indexOf(label),
      })),
    ),
  };
  const jobPath = join(folder, "job.json");
  await writeFile(jobPath, JSON.stringify(job));
  const args = [jobPath, classifierFiles(folder).weights];
  await runPython({
    script: "fine_tune_encoder.py",
    args,
    cacheFolder,
    onLine: (line) => onProgress(Number(line)),
  });
}
