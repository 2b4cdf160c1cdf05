import type { Encoder } from "../../models/index.ts";
import type { TrainingRecord } from "../records/record.ts";
import { ExpectedAnswers } from "./answers.ts";
import type { Benchmark } from "./benchmarks.ts";
import type { HoldoutIndex } from "./holdout.ts";
import { LexicalIndex } from "./lexical.ts";
import { SemanticIndex } from "./semantic.ts";

/** Says what a record copies, if anything. */
export type Detector = (record: TrainingRecord) => Promise<string | undefined>;

export interface DetectorParts {
  readonly benchmarks: readonly Benchmark[];
  readonly holdouts?: readonly HoldoutIndex[];
  /** Without one, only wording is compared. */
  readonly encoder?: Encoder | undefined;
  readonly onProgress?: ((task: string, share: number) => void) | undefined;
}

export async function buildDetector({
  benchmarks,
  holdouts,
  encoder,
  onProgress,
}: DetectorParts): Promise<Detector> {
  const items = benchmarks.flatMap(({ name, items }) =>
    items.map((item) => ({ ...item, id: `${item.id} of ${name}` })),
  );
  const answers = new ExpectedAnswers(items);
  const lexical = new LexicalIndex(items, answers);
  const semantic = encoder && new SemanticIndex(encoder, answers);
  for (const [index, item] of semantic ? items.entries() : []) {
    await semantic?.add(item);
    onProgress?.("Reading the benchmarks", (index + 1) / items.length);
  }
  return async (record) => {
    // Naming the item would begin to unseal it.
    if (holdouts?.some((holdout) => holdout.holds(record))) return "a sealed holdout";
    const match = lexical.matchFor(record) ?? (await semantic?.matchFor(record));
    return match && `${match.item.id}, by ${match.how}`;
  };
}
