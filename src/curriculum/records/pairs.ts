import { isDeepStrictEqual } from "node:util";
import { outcomeOf, type SignedReview, verdictOf } from "../review/review.ts";
import { reviewsOf } from "../review/reviews.ts";
import { entriesOf, findEntry } from "../store/entries.ts";
import type { Store } from "../store/store.ts";
import { exchangesOf, type Message, messagesOf, type TrainingRecord, wordsHashOf } from "./record.ts";

/** In the conversational format that preference trainers read. */
export interface Preference {
  readonly prompt: readonly Message[];
  readonly chosen: readonly Message[];
  readonly rejected: readonly Message[];
}

/** A preference, with what shows that it may be learned from. */
export interface Pair extends Preference {
  readonly repair: string;
  readonly original: TrainingRecord;
  readonly reviews: readonly SignedReview[];
}

/** Undefined unless the original failed in a minor way. One reviewer's critical failure rules it out, even if overruled. */
export function preferenceOf(
  repair: TrainingRecord,
  original: TrainingRecord,
  reviews: readonly SignedReview[],
): Preference | undefined {
  const judgements = reviews.map(({ review }) => review);
  if (outcomeOf(judgements) !== "minor" || judgements.some((one) => verdictOf(one) === "critical"))
    return undefined;
  const [mended, failed] = [repair, original].map((record) => messagesOf(exchangesOf(record))) as [
    Message[],
    Message[],
  ];
  const place = mended.findIndex((message, index) => !isDeepStrictEqual(message, failed[index]));
  const [chosen, rejected] = [mended[place], failed[place]];
  return chosen?.role === "assistant" && rejected
    ? { prompt: mended.slice(0, place), chosen: [chosen], rejected: [rejected] }
    : undefined;
}

/** One for each approved repair of a minor failure. */
export function pairsIn(store: Store): Pair[] {
  const banned = new Set(store.values("SELECT words FROM banned"));
  return [...entriesOf(store, "status = 'approved' AND parent IS NOT NULL")].flatMap(({ hash, record }) => {
    const original = findEntry(store, record.derived_from as string);
    const reviews = reviewsOf(store, original.hash);
    const preference =
      !banned.has(wordsHashOf(original.record)) && preferenceOf(record, original.record, reviews);
    return preference ? [{ ...preference, repair: hash, original: original.record, reviews }] : [];
  });
}
