import { canonical } from "../signing/canonical.ts";
import type { Store } from "../store/store.ts";
import { marksOf, outcomeOf, type SignedReview, type Verdict } from "./review.ts";

/** Those that count, oldest first. */
export function reviewsOf(store: Store, hash: string): SignedReview[] {
  return store
    .values<string>("SELECT signed FROM standing_reviews WHERE subject = ? ORDER BY id", hash)
    .map((signed) => JSON.parse(signed));
}

/** `expected` is the verdict of a gold item. Returns the review's id. */
export function addReview(store: Store, round: number, signed: SignedReview, expected?: Verdict): number {
  const { reviewer, record, role } = signed.review;
  const id = store.value<number>(
    "INSERT INTO reviews (round, reviewer, subject, role, marks, expected, signed) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
    round,
    reviewer,
    record,
    role,
    marksOf(signed.review).join(""),
    expected ?? null,
    canonical(signed),
  );
  decide(store, record);
  return id as number;
}

/**
 * The reviews that meet an SQL condition are kept but no longer count, and their records go back to the queue.
 * A report of a critical failure always counts. Returns how many records that reopens.
 */
export function setAside(store: Store, condition: string, ...values: (string | number)[]): number {
  const which = `marks <> '' AND NOT is_set_aside AND (${condition})
    AND subject IN (SELECT hash FROM records WHERE is_due AND outcome IS NOT 'critical')`;
  const hashes = store.values<string>(`SELECT DISTINCT subject FROM reviews WHERE ${which}`, ...values);
  store.run(`UPDATE reviews SET is_set_aside = 1 WHERE ${which}`, ...values);
  for (const hash of hashes) decide(store, hash);
  return hashes.length;
}

function decide(store: Store, hash: string): void {
  const reviews = reviewsOf(store, hash).map(({ review }) => review);
  const blind = reviews.filter(({ role }) => role === "review").length;
  const sql = "UPDATE records SET outcome = ?, reviews = ? WHERE hash = ? AND outcome IS NOT 'critical'";
  store.run(sql, outcomeOf(reviews) ?? null, blind, hash);
}
