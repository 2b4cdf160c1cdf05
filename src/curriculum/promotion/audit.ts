import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../common/index.ts";
import { preferenceOf } from "../records/pairs.ts";
import { type Outcome, outcomeOf, type SignedReview, VERDICTS, type Verdict } from "../review/review.ts";
import type { Reviewer } from "../review/reviewers.ts";
import { drawOf, faultInSample, SAMPLE_SIZE } from "../review/sampling.ts";
import { hashOf } from "../signing/canonical.ts";
import { isSignedBy } from "../signing/keys.ts";
import { shortHash } from "../store/entries.ts";
import type { Contents } from "./format.ts";

type Judge = (record: string, reviews: readonly SignedReview[]) => Outcome | undefined;

/** Works out every approval again from the reviewers' own signatures, so that the signer's word is not enough. */
export function auditApprovals(contents: Contents, reviewers: readonly Reviewer[]): void {
  const judge: Judge = (record, reviews) => outcomeBy(reviewers, record, reviews);
  const samples = new Map(contents.samples.map((sample) => [sample.batch, auditSample(sample, judge)]));
  const removed = new Set(contents.removed.map(({ record }) => record));
  const records = new Map(contents.records.map((record) => [hashOf(record), record]));
  const approvals = new Map(contents.approvals.map((approval) => [approval.record, approval]));
  for (const hash of records.keys()) {
    const approval = approvals.get(hash);
    const isApproved =
      approval &&
      ("sample" in approval
        ? samples.get(approval.sample)?.(hash)
        : judge(hash, approval.reviews) === "approved");
    if (removed.has(hash)) throw new UserError(`${shortHash(hash)} is on the removal list.`);
    if (!isApproved) throw new UserError(`${shortHash(hash)} has no approval that holds.`);
  }
  for (const { repair, original, reviews, ...preference } of contents.pairs) {
    const [mended, hash] = [records.get(repair), hashOf(original)];
    const isRepair = mended?.derived_from === hash && judge(hash, reviews) === "minor";
    if (!isRepair || !isDeepStrictEqual(preference, preferenceOf(mended, original, reviews)))
      throw new UserError(`the pair from ${shortHash(hash)} is not the repair of a minor failure.`);
  }
}

function outcomeBy(
  reviewers: readonly Reviewer[],
  record: string,
  signed: readonly SignedReview[],
): Outcome | undefined {
  const signers = signed.map(({ review, signature }) => {
    const signer = reviewers.find(
      ({ name, key }) => name === review.reviewer && isSignedBy(key, "review", review, signature),
    );
    if (signer && review.record === record) return signer;
    throw new UserError(`a review of ${shortHash(record)} is not signed by its reviewer.`);
  });
  const reviews = signed.map(({ review }) => review);
  const blind = signers.filter((_, index) => reviews[index]?.role === "review");
  if (blind.some(({ name, key }) => signers.filter((one) => one.name === name || one.key === key).length > 1))
    throw new UserError(`one reviewer has reviewed ${shortHash(record)} twice.`);
  return outcomeOf(reviews);
}

/** Returns whether the sample speaks for a record: it does for those that came later in the draw. */
function auditSample(
  { batch, seed, drawn }: Contents["samples"][number],
  judge: Judge,
): (hash: string) => boolean {
  const outcomes = drawn.map(({ record, reviews }) => judge(record, reviews));
  const draws = [...new Set(drawn.map(({ record }) => drawOf(seed, record)))].sort();
  const last = draws[SAMPLE_SIZE - 1];
  const isComplete = last !== undefined && outcomes.every((outcome) => VERDICTS.includes(outcome as Verdict));
  const fault = isComplete ? faultInSample(outcomes) : "its sample is unfinished";
  if (fault || !last) throw new UserError(`the batch ${batch} must be reviewed whole, as ${fault}.`);
  return (hash) => drawOf(seed, hash) > last && !draws.includes(drawOf(seed, hash));
}
