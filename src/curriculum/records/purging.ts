import { UserError, validate } from "../../common/index.ts";
import { forgetSampled, settleBatches } from "../review/sampling.ts";
import { entriesWith, findEntry, requireBatch, type Status } from "../store/entries.ts";
import { IN_LIST, type Store } from "../store/store.ts";
import { bothLicences } from "./licences.ts";
import { prose } from "./text.ts";

/** A record must meet all that are given. */
export interface PurgeScope {
  readonly hashes: readonly string[];
  readonly batch?: string;
  readonly status?: Status;
  readonly source?: string;
  readonly licence?: string;
}

export interface Purge {
  readonly named: number;
  /** Those named, and all that derive from them. */
  readonly hashes: readonly string[];
  /** Records that those were derived from, which stay. */
  readonly originals: readonly string[];
  /** The folders of the releases that hold any of them. */
  readonly releases: readonly string[];
}

export function planPurge(store: Store, scope: PurgeScope): Purge {
  const named = JSON.stringify(hashesIn(store, scope));
  const hashes = store.values<string>(
    `WITH RECURSIVE lineage (hash) AS (
       SELECT value FROM json_each(?) UNION SELECT records.hash FROM records JOIN lineage ON parent = lineage.hash
     ) SELECT hash FROM lineage`,
    named,
  );
  const list = JSON.stringify(hashes);
  return {
    named: store.count("json_each(?)", named),
    hashes,
    originals: store.values(
      `SELECT DISTINCT parent FROM records WHERE hash ${IN_LIST} AND parent NOT ${IN_LIST}`,
      list,
      list,
    ),
    releases: store.values(
      `SELECT DISTINCT folder FROM released JOIN releases USING (id) WHERE hash ${IN_LIST}`,
      list,
    ),
  };
}

/** Wipes the records and their reviews, which may quote them. Their hashes stay, so that they cannot come back. */
export function purge(store: Store, scope: PurgeScope, reason: string, at: Date): Purge {
  const why = validate(prose(500), reason, "The reason");
  return store.change(() => {
    const plan = planPurge(store, scope);
    const list = JSON.stringify(plan.hashes);
    forgetSampled(store, plan.hashes);
    store.run(
      `INSERT INTO purged SELECT hash, words, parent, ?, ? FROM records WHERE hash ${IN_LIST}`,
      why,
      at.toISOString(),
      list,
    );
    for (const rows of ["turns WHERE subject", "reviews WHERE subject", "records WHERE hash"])
      store.run(`DELETE FROM ${rows} ${IN_LIST}`, list);
    settleBatches(store);
    return plan;
  });
}

function hashesIn(store: Store, { hashes, source, licence, ...wanted }: PurgeScope): string[] {
  const isFiltered = [source, licence, wanted.batch, wanted.status].some((one) => one !== undefined);
  if (hashes.length === 0 && !isFiltered)
    throw new UserError(
      "Name the records by their hashes, or with --source, --licence, --batch or --status.",
    );
  const named = new Set(hashes.map((hash) => findEntry(store, hash).hash));
  if (!isFiltered) return [...named];
  const found: string[] = [];
  for (const { hash, record } of entriesWith(store, wanted)) {
    const isNamed = named.size === 0 || named.has(hash);
    const hasLicence = licence === undefined || bothLicences(record.licence, licence) === record.licence;
    if (isNamed && hasLicence && (source ?? record.provenance.source) === record.provenance.source)
      found.push(hash);
  }
  if (found.length === 0) throw new UserError("No record fits that. See them with: teddy curriculum list");
  return found;
}

/** For a mistake such as a mistyped licence. Unlike a purge it bans nothing, so it must not undo a review. */
export function unimport(store: Store, batch: string): number {
  return store.change(() => {
    requireBatch(store, batch);
    const own = "IN (SELECT hash FROM records WHERE batch = ?)";
    const hasFailed =
      store.count("batches WHERE name = ? AND (purged_minor > 0 OR why_whole LIKE '%sample%')", batch) > 0;
    if (hasFailed || store.count(`reviews WHERE subject ${own}`, batch) > 0)
      throw new UserError(`Review of ${batch} has begun, so it can only be purged.`);
    store.run(`DELETE FROM turns WHERE subject ${own}`, batch);
    const count = store.run("DELETE FROM records WHERE batch = ?", batch);
    store.run("DELETE FROM batches WHERE name = ?", batch);
    return count;
  });
}
