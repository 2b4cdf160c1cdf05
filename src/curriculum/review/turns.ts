import { randomUUID } from "node:crypto";
import type { Store } from "../store/store.ts";
import type { Role } from "./review.ts";

/** For so long, a record in front of one reviewer is not offered to more than are needed. */
const HELD_MS = 30 * 60_000;

export interface Work {
  readonly subject: string;
  readonly role: Role;
}

/** The page carries only the token, so nothing on it tells a gold item from a record. */
export interface Turn extends Work {
  readonly token: string;
}

export function turnOf(store: Store, reviewer: string): Turn | undefined {
  return store.one("SELECT token, subject, role FROM turns WHERE reviewer = ?", reviewer);
}

export function beginTurn(store: Store, reviewer: string, { subject, role }: Work, now: number): Turn {
  const token = randomUUID();
  store.run("REPLACE INTO turns VALUES (?, ?, ?, ?, ?)", reviewer, token, subject, role, now);
  return { token, subject, role };
}

export function endTurn(store: Store, reviewer: string): void {
  store.run("DELETE FROM turns WHERE reviewer = ?", reviewer);
}

/** Disputes come first, and then records with one review, so that agreement is known early. No order follows risk. */
export function workFor(store: Store, reviewer: string, now: number): Work | undefined {
  return store.one(
    `SELECT hash AS subject, iif(outcome IS NULL, 'review', 'tie-break') AS role FROM queue
     WHERE NOT EXISTS (SELECT 1 FROM standing_reviews WHERE subject = hash AND reviewer = ?1
                       AND (role = 'review' OR outcome IS NULL))
       AND (SELECT count(*) FROM turns WHERE subject = hash AND reviewer <> ?1 AND at > ?2)
         < iif(outcome IS NULL, 2 - (SELECT count(*) FROM standing_reviews WHERE subject = hash AND role = 'review'), 1)
     ORDER BY outcome IS NULL, reviews = 0, hash LIMIT 1`,
    ...[reviewer, now - HELD_MS],
  );
}

/** Others may have finished a record while it lay open. */
export function isStillWanted(store: Store, { subject, role }: Work): boolean {
  if (role === "gold" || role === "calibration") return true;
  return (
    store.count("queue WHERE hash = ? AND outcome IS ?", subject, role === "review" ? null : "disputed") > 0
  );
}
