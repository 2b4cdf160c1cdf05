import type { Store } from "../store/store.ts";

export const LONGEST_SITTING_MINUTES = 120;
/** Anything shorter is part of the sitting. */
const REST_MINUTES = 30;
const MINUTE_MS = 60_000;

/** How long the reviewer must still rest. It is kept in the store, so signing out or restarting does not end it. */
export function minutesLockedOut(store: Store, reviewer: string, now: number): number {
  const sql = 'SELECT sitting_from AS "from", sitting_to AS "to" FROM reviewers WHERE name = ?';
  const { from, to } = store.one(sql, reviewer) as { from: number; to: number };
  const isOver = now - from >= LONGEST_SITTING_MINUTES * MINUTE_MS;
  return isOver ? Math.max(0, Math.ceil(REST_MINUTES - (now - to) / MINUTE_MS)) : 0;
}

export function noteAtWork(store: Store, reviewer: string, now: number): void {
  store.run(
    "UPDATE reviewers SET sitting_from = iif(?1 - sitting_to >= ?2, ?1, sitting_from), sitting_to = ?1 WHERE name = ?3",
    now,
    REST_MINUTES * MINUTE_MS,
    reviewer,
  );
}
