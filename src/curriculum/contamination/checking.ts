import { UserError } from "../../common/index.ts";
import { settleBatches } from "../review/sampling.ts";
import { type Entry, entriesOf, pagesOf } from "../store/entries.ts";
import type { Store } from "../store/store.ts";
import type { Benchmark } from "./benchmarks.ts";
import { buildDetector, type Detector, type DetectorParts } from "./detector.ts";
import { Duplicates, signatureOf } from "./duplicates.ts";
import { HoldoutIndex, HoldoutKey } from "./holdout.ts";
import { type Holdout, remembered, stampOf } from "./yardsticks.ts";

export interface CheckParts extends Pick<DetectorParts, "encoder" | "onProgress"> {
  readonly battery: Benchmark;
  readonly holdoutKeys: readonly string[];
}

const FINDINGS = ["checked", "contamination", "duplicateOf"] as const;
type Result = Pick<Entry, "hash" | (typeof FINDINGS)[number]> & { readonly isSuspect: boolean };

/** Whatever was wrong with a rejected or purged record may be wrong with its near copy, so that must not go unread. */
const SUSPECT = `UPDATE records SET doubts = json_insert(doubts, '$[#]', 'it nearly repeats a record that was left out'),
  risks = NULL WHERE hash = ? AND NOT is_due AND doubts NOT LIKE '%left out%'`;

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

  const [kept, rejected, total] = [new Duplicates(), new Duplicates(), store.count("records")];
  for (const { hash, record } of entriesOf(store, "status IN ('minor', 'critical')"))
    rejected.originalOf(hash, signatureOf(record));
  const resultFor = async (entry: Entry): Promise<Result> => {
    const { hash, record, status } = entry;
    const { checked, contamination } = await examine(entry);
    if (contamination !== null || status === "minor" || status === "critical")
      return { hash, checked, contamination, duplicateOf: null, isSuspect: false };
    const signature = signatureOf(record);
    const duplicateOf = kept.originalOf(hash, signature) ?? null;
    const hasLostOriginal = entry.duplicateOf !== null && duplicateOf === null;
    return {
      hash,
      checked,
      contamination,
      duplicateOf,
      isSuspect: hasLostOriginal || rejected.like(signature) !== undefined,
    };
  };

  let done = 0;
  for (const page of pagesOf(store)) {
    const changed: Result[] = [];
    for (const entry of page) {
      const result = await resultFor(entry);
      if (result.isSuspect || FINDINGS.some((finding) => result[finding] !== entry[finding]))
        changed.push(result);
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
    for (const { hash, checked, contamination, duplicateOf, isSuspect } of results) {
      if (isSuspect) store.run(SUSPECT, hash);
      const sql = "UPDATE records SET checked = ?, contamination = ?, duplicate_of = ? WHERE hash = ?";
      store.run(sql, checked, contamination, duplicateOf, hash);
    }
    settleBatches(store);
  });
}
