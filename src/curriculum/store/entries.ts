import { UserError } from "../../common/index.ts";
import type { TrainingRecord } from "../records/record.ts";
import type { Store } from "./store.ts";

export const STATUSES = ["pending", "approved", "minor", "critical", "contaminated", "duplicate"] as const;
export type Status = (typeof STATUSES)[number];

/** A record, and where it stands. */
export interface Entry {
  readonly id: number;
  readonly hash: string;
  readonly batch: string;
  readonly status: Status;
  readonly record: TrainingRecord;
  readonly doubts: readonly string[];
  readonly risks: readonly string[];
  readonly isDue: boolean;
  readonly checked: string | null;
  readonly contamination: string | null;
  readonly duplicateOf: string | null;
}

type Row = Omit<Entry, "record" | "doubts" | "risks" | "isDue"> &
  Readonly<Record<"body" | "doubts" | "risks", string> & { isDue: number }>;

const PAGE = 200;
const COLUMNS = `id, hash, batch, status, body, doubts, ifnull(risks, '[]') AS risks, is_due AS isDue,
  checked, contamination, duplicate_of AS duplicateOf`;

/** Those that meet an SQL condition, oldest first. Between pages the store is free for others. */
export function* pagesOf(store: Store, condition = "TRUE", ...values: (string | null)[]): Generator<Entry[]> {
  const sql = `SELECT ${COLUMNS} FROM entries WHERE (${condition}) AND id > ? ORDER BY id LIMIT ${PAGE}`;
  for (let after = 0; ; ) {
    const page = store.all<Row>(sql, ...values, after).map(entryOf);
    if (page.length > 0) yield page;
    if (page.length < PAGE) return;
    after = (page.at(-1) as Entry).id;
  }
}

export function* entriesOf(store: Store, condition?: string, ...values: (string | null)[]): Generator<Entry> {
  for (const page of pagesOf(store, condition, ...values)) yield* page;
}

export function* entriesWith(store: Store, wanted: { status?: Status; batch?: string }): Generator<Entry> {
  const { status = null, batch = null } = wanted;
  if (batch !== null) requireBatch(store, batch);
  yield* entriesOf(store, "status = ifnull(?, status) AND batch = ifnull(?, batch)", status, batch);
}

export function requireBatch(store: Store, name: string): void {
  if (store.count("batches WHERE name = ?", name) === 0)
    throw new UserError(`There is no batch named ${name}. See them with: teddy curriculum status`);
}

/** By its hash, or enough of the start of it. */
export function findEntry(store: Store, name: string): Entry {
  const start = name.trim().toLowerCase();
  const [entry, other] = /^[\da-f]{4,64}$/.test(start)
    ? store.all<Row>(`SELECT ${COLUMNS} FROM entries WHERE hash BETWEEN ? AND ? LIMIT 2`, start, `${start}g`)
    : [];
  if (other) throw new UserError(`More than one record's hash starts with ${name}. Give more of it.`);
  if (entry) return entryOf(entry);
  throw new UserError(`No record has the hash ${name}. See them with: teddy curriculum list`);
}

export function countByStatus(store: Store): Record<Status, number> {
  const counts = store.all<{ status: Status; count: number }>(
    "SELECT status, count(*) AS count FROM entries GROUP BY status",
  );
  const countOf = (status: Status): number => counts.find((row) => row.status === status)?.count ?? 0;
  return Object.fromEntries(STATUSES.map((status) => [status, countOf(status)])) as Record<Status, number>;
}

/** Enough to tell a million records apart. */
export function shortHash(hash: string): string {
  return hash.slice(0, 12);
}

function entryOf({ body, doubts, risks, isDue, ...row }: Row): Entry {
  return {
    ...row,
    record: JSON.parse(body),
    doubts: JSON.parse(doubts),
    risks: JSON.parse(risks),
    isDue: isDue === 1,
  };
}
