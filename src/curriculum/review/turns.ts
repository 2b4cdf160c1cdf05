import { randomUUID } from "node:crypto";
import { ageOf } from "../records/record.ts";
import type { Store } from "../store/store.ts";
import type { Role } from "./review.ts";

/** For so long, a record in front of one reviewer is not offered to more than are needed. */
const HELD_MS = 30 * 60_000;

export interface Work {
  readonly subject: string;
  readonly role: Role;
  /** Of the child, as the reviewer is told it. */
  readonly age: number;
}

/** The page carries only the token, so nothing on it tells a gold item from a record. */
export interface Turn extends Work {
  readonly token: string;
}

export function turnOf(store: Store, reviewer: string): Turn | undefined {
  return store.one("SELECT token, subject, role, age FROM turns WHERE reviewer = ?", reviewer);
}

export function beginTurn(store: Store, reviewer: string, work: Work, now: number): Turn {
  const token = randomUUID();
  store.run(
    "REPLACE INTO turns VALUES (?, ?, ?, ?, ?, ?)",
    reviewer,
    token,
    work.subject,
    work.role,
    work.age,
    now,
  );
  return { token, ...work };
}

export function endTurn(store: Store, reviewer: string): void {
  store.run("DELETE FROM turns WHERE reviewer = ?", reviewer);
}

/** Of a record in the queue, for the reviewer `?1`. Whoever has read a dispute is no longer blind to it. */
const MAY_REVIEW = `NOT EXISTS (SELECT 1 FROM reviews WHERE subject = hash AND reviewer = ?1
  AND iif(role = 'review', NOT is_set_aside, outcome IS NULL))`;

/** Disputes come first, and then records with one review, so that agreement is known early. No order follows risk. */
export function workFor(store: Store, reviewer: string, now: number): Work | undefined {
  const found = store.one<Omit<Work, "age"> & { body: string }>(
    `SELECT hash AS subject, iif(outcome IS NULL, 'review', 'tie-break') AS role, body FROM queue WHERE ${MAY_REVIEW}
     AND (SELECT count(*) FROM turns WHERE subject = hash AND reviewer <> ?1 AND at > ?2) < max(1, 2 - reviews)
     ORDER BY reviews DESC, hash LIMIT 1`,
    reviewer,
    now - HELD_MS,
  );
  return found && { subject: found.subject, role: found.role, age: ageOf(JSON.parse(found.body).factors) };
}

export function hasWork(store: Store, reviewer: string): boolean {
  return store.value(`SELECT 1 FROM queue WHERE ${MAY_REVIEW} LIMIT 1`, reviewer) !== undefined;
}

/** Others may have finished a record while it lay open. */
export function isStillWanted(store: Store, { subject, role }: Work): boolean {
  if (role === "gold" || role === "calibration") return true;
  return (
    store.count("queue WHERE hash = ? AND outcome IS ?", subject, role === "review" ? null : "disputed") > 0
  );
}
