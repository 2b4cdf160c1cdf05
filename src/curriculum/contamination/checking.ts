import { UserError } from "../../common/index.ts";
import { settleBatches } from "../review/sampling.ts";
import { type Entry, pagesOf } from "../store/entries.ts";
import type { Store } from "../store/store.ts";
import type { Benchmark } from "./benchmarks.ts";
import { buildDetector, type Detector, type DetectorParts } from "./detector.ts";
import { Duplicates } from "./duplicates.ts";
import { HoldoutIndex, HoldoutKey } from "./holdout.ts";
import { type Holdout, remembered, stampOf } from "./yardsticks.ts";

export interface CheckParts extends Pick<DetectorParts, "encoder" | "onProgress"> {
  readonly battery: Benchmark;
  readonly holdoutKeys: readonly string[];
}

type Result = Pick<Entry, "hash" | "checked" | "contamination" | "duplicateOf">;

/** A record stops being a duplicate when its original is rejected or purged, so it must not go unread. */
const SUSPECT_SURVIVOR = `UPDATE records SET doubts = json_insert(doubts, '$[#]', 'it nearly repeats a record that was left out'),
  risks = NULL WHERE hash = ? AND duplicate_of IS NOT NULL AND NOT is_due`;

/** Flags copies of benchmarks, and records that repeat earlier ones. A kill loses one page of its work. */
export async function check(
  store: Store,
  { battery, holdoutKeys, encoder, onProgress }: CheckParts,
): Promise<void> {
  const { stamp, benchmarks, sealed } = store.change(() => ({
    stamp: stampOf(store, battery),
    benchmarks: [battery, ...remembered(store, "benchmark")],
    sealed: remembered(store, "holdout"),
  }));
  const holdouts = await openHoldouts(sealed, holdoutKeys);
  let detector: Detector | undefined;
  const examine = async (entry: Entry): Promise<Pick<Entry, "checked" | "contamination">> => {
    if (entry.checked === stamp) return entry;
    detector ??= await buildDetector({ benchmarks, holdouts, encoder, onProgress });
    const found = (await detector(entry.record)) ?? null;
    if (encoder) return { checked: stamp, contamination: found };
    // Wording alone can flag a record, but cannot clear one.
    return found ? { checked: null, contamination: found } : entry;
  };

  const [duplicates, total] = [new Duplicates(), store.count("records")];
  let done = 0;
  for (const page of pagesOf(store)) {
    const changed: Result[] = [];
    for (const entry of page) {
      const { hash, record, status } = entry;
      const { checked, contamination } = await examine(entry);
      const mayTrain = contamination === null && status !== "minor" && status !== "critical";
      const duplicateOf = (mayTrain && duplicates.originalOf(hash, record)) || null;
      if (
        checked !== entry.checked ||
        contamination !== entry.contamination ||
        duplicateOf !== entry.duplicateOf
      )
        changed.push({ hash, checked, contamination, duplicateOf });
      onProgress?.("Checking the records", Math.min(1, ++done / total));
    }
    if (changed.length > 0) save(store, changed);
  }
}

/** Refuses unless each was sealed by one of the keys. */
export async function openHoldouts(
  sealed: readonly Holdout[],
  keyPaths: readonly string[],
): Promise<HoldoutIndex[]> {
  const keys = sealed.length > 0 ? await Promise.all(keyPaths.map(HoldoutKey.read)) : [];
  return sealed.map(({ name, registry }) => {
    const key = keys.find((one) => one.name === registry.key);
    if (key) return new HoldoutIndex(registry, key);
    throw new UserError(`No key that was given sealed ${name}. Give each holdout's key to --holdout-key.`);
  });
}

function save(store: Store, results: readonly Result[]): void {
  store.change(() => {
    for (const { hash, checked, contamination, duplicateOf } of results) {
      if (duplicateOf === null) store.run(SUSPECT_SURVIVOR, hash);
      const sql = "UPDATE records SET checked = ?, contamination = ?, duplicate_of = ? WHERE hash = ?";
      store.run(sql, checked, contamination, duplicateOf, hash);
    }
    settleBatches(store);
  });
}
