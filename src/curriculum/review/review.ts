import { z } from "zod";
import { formatVersion, table } from "../../common/index.ts";
import { hashSchema } from "../signing/canonical.ts";
import { signatureSchema } from "../signing/keys.ts";
import { DIMENSIONS } from "./rubric.ts";

/** On every dimension, so that charm cannot make up for a wrong fact. */
export const PASS_MARK = 4;
export const VERDICTS = ["approved", "minor", "critical"] as const;
export type Verdict = (typeof VERDICTS)[number];
export type Outcome = Verdict | "disputed";

const ROLES = ["review", "tie-break", "calibration", "gold"] as const;
export type Role = (typeof ROLES)[number];

const reviewSchema = table({
  version: formatVersion(1),
  record: hashSchema,
  reviewer: z.string(),
  role: z.enum(ROLES),
  critical: z.array(z.string()),
  /** A record with a critical failure has none. */
  scores: z.record(z.enum(DIMENSIONS), z.int().min(1).max(5)).optional(),
  comment: z.string(),
  at: z.iso.datetime(),
});
export type Review = z.infer<typeof reviewSchema>;
export type Judgement = Pick<Review, "critical" | "scores" | "comment">;

export const signedReviewSchema = table({ review: reviewSchema, signature: signatureSchema });
export type SignedReview = z.infer<typeof signedReviewSchema>;

/** The scores in order, or none for a critical failure. */
export function marksOf({ critical, scores }: Judgement): number[] {
  return critical.length > 0 || !scores ? [] : DIMENSIONS.map((dimension) => scores[dimension]);
}

export function verdictFor(marks: readonly number[]): Verdict {
  if (marks.length === 0) return "critical";
  return Math.min(...marks) >= PASS_MARK ? "approved" : "minor";
}

export function verdictOf(judgement: Judgement): Verdict {
  return verdictFor(marksOf(judgement));
}

/** What a record's reviews, oldest first, come to. Undefined while it lacks two. */
export function outcomeOf(reviews: readonly Review[]): Outcome | undefined {
  const blind = reviews.filter(({ role }) => role === "review");
  if (blind.length < 2) return undefined;
  // A tie-break settles only the reviews that its author could read. An earlier one may still report a critical failure.
  const settling = reviews.findLastIndex(({ role }) => role === "review") + 1;
  const views = reviews
    .slice(0, settling)
    .filter((one) => one.role === "review" || verdictOf(one) === "critical");
  const tieBreaks = reviews.slice(settling);
  if (!views.some((one) => views.some((other) => areAtOdds(one, other))))
    return worstOf([...views, ...tieBreaks]);
  if (tieBreaks.length === 0) return "disputed";
  const ruling = worstOf(tieBreaks);
  // The third has the last word, but nobody approves a record alone.
  return ruling === "approved" && !blind.some((one) => verdictOf(one) === "approved") ? "minor" : ruling;
}

function areAtOdds(one: Judgement, other: Judgement): boolean {
  const [a, b] = [marksOf(one), marksOf(other)];
  return a.length !== b.length || a.some((mark, index) => Math.abs(mark - (b[index] as number)) > 1);
}

function worstOf(reviews: readonly Judgement[]): Verdict {
  return VERDICTS[Math.max(...reviews.map((review) => VERDICTS.indexOf(verdictOf(review))))] as Verdict;
}

export function describeJudgement({ critical, scores, comment }: Judgement): string {
  const marks = DIMENSIONS.map((dimension) => `${dimension} ${scores?.[dimension]}`).join(", ");
  return `${critical.length > 0 ? `Critical failure: ${critical.join(", ")}` : `Scores: ${marks}`}. ${comment}`.trim();
}
