import { sha256Of, upperBound } from "../../common/index.ts";
import { IN_LIST, type Store } from "../store/store.ts";

/** A clean sample must show, with 95% confidence, that critical failures are rarer than this. */
const CRITICAL_BOUND = 0.01;
export const SAMPLE_SIZE = smallestCleanSample();
/** More than one in twenty, and the unread records are too poor to train on, though they may be safe. */
const MOST_MINOR = Math.floor(SAMPLE_SIZE / 20);

const SAMPLED = "records INDEXED BY sampled WHERE is_due AND batch = ? AND risks = '[]'";

export interface BatchProgress {
  readonly name: string;
  readonly records: number;
  readonly untriaged: number;
  readonly highRisk: number;
  /** Those that nobody will read, unless the sample fails. */
  readonly unread: number;
  readonly waiting: number;
  readonly whyWhole: string | null;
}

function smallestCleanSample(): number {
  let size = 1;
  while (upperBound(0, size) > CRITICAL_BOUND) size++;
  return size;
}

/** A record's place in the order in which its batch's sample is drawn. */
export function drawOf(seed: string, hash: string): string {
  return sha256Of(`${seed}${hash}`);
}

/** Why a sample with these outcomes cannot speak for the records outside it. */
export function faultInSample(
  outcomes: readonly (string | undefined)[],
  purgedMinor = 0,
): string | undefined {
  if (outcomes.includes("critical")) return "a critical failure was found in its sample";
  const minor = outcomes.filter((outcome) => outcome === "minor").length + purgedMinor;
  return minor > MOST_MINOR ? `more than ${MOST_MINOR} of its sample were minor failures` : undefined;
}

/** There is no way back. */
export function reviewWhole(store: Store, batch: string, why: string): void {
  store.run(
    "UPDATE batches SET why_whole = ?, is_vouched = 0 WHERE name = ? AND why_whole IS NULL",
    why,
    batch,
  );
  store.run("UPDATE records SET is_due = 1 WHERE batch = ? AND risks IS NOT NULL AND NOT is_due", batch);
}

/** Brings each batch's sample up to strength, and draws what follows from it. It runs after every change. */
export function settleBatches(store: Store): void {
  const batches = store.values<string>(
    "SELECT name FROM batches WHERE why_whole IS NULL AND NOT EXISTS (SELECT 1 FROM records WHERE batch = name AND risks IS NULL)",
  );
  for (const batch of batches) settle(store, batch);
}

function settle(store: Store, batch: string): void {
  store.run(
    `UPDATE records SET is_due = 1 WHERE NOT is_due AND id IN (
       SELECT id FROM records WHERE batch = ? AND risks = '[]' AND contamination IS NULL AND duplicate_of IS NULL
       ORDER BY draw LIMIT ${SAMPLE_SIZE})`,
    batch,
  );
  const outcomes = store.values<string>(
    `SELECT outcome FROM ${SAMPLED} AND outcome IN ('minor', 'critical')`,
    batch,
  );
  const fault = faultInSample(
    outcomes,
    store.value<number>("SELECT purged_minor FROM batches WHERE name = ?", batch),
  );
  if (fault) reviewWhole(store, batch, fault);
  const isComplete = store.count(`queue WHERE id IN (SELECT id FROM ${SAMPLED})`, batch) === 0;
  store.run(
    "UPDATE batches SET is_vouched = ? WHERE name = ? AND why_whole IS NULL",
    Number(isComplete),
    batch,
  );
}

/** Before records are purged, so that purging one cannot hide a failure from its sample. */
export function forgetSampled(store: Store, hashes: readonly string[]): void {
  const [leaving, list] = [`risks = '[]' AND hash ${IN_LIST}`, JSON.stringify(hashes)];
  for (const batch of store.values<string>(
    `SELECT batch FROM records WHERE outcome = 'minor' AND ${leaving}`,
    list,
  ))
    store.run("UPDATE batches SET purged_minor = purged_minor + 1 WHERE name = ?", batch);
  const batches = store.values<string>(
    `SELECT DISTINCT batch FROM records JOIN standing_reviews ON subject = hash
     WHERE marks = '' AND ifnull(outcome, 'disputed') IN ('disputed', 'critical') AND ${leaving}`,
    list,
  );
  for (const batch of batches) reviewWhole(store, batch, "a critical failure was reported in its sample");
}

/** The hashes of a batch's sample, as far as it has been decided. */
export function sampleOf(store: Store, batch: string): string[] {
  return store.values(`SELECT hash FROM ${SAMPLED} AND outcome IS NOT NULL ORDER BY draw`, batch);
}

export function progressOf(store: Store): BatchProgress[] {
  return store.all(
    `SELECT name, count(*) AS records, sum(risks IS NULL) AS untriaged, total(risks <> '[]') AS highRisk,
       total(NOT is_due AND contamination IS NULL AND duplicate_of IS NULL) AS unread,
       (SELECT count(*) FROM queue WHERE batch = name) AS waiting, why_whole AS whyWhole
     FROM batches JOIN records ON batch = name GROUP BY name ORDER BY batches.rowid`,
  );
}
