export { readBenchmark, teddyBenchmark } from "./contamination/benchmarks.ts";
export { check, openHoldouts } from "./contamination/checking.ts";
export { HoldoutKey, readRegistry, sealHoldout } from "./contamination/holdout.ts";
export { countUnchecked, forget, remember, remembered, yardsticksOf } from "./contamination/yardsticks.ts";
export { draftConversation, redraft } from "./generation/drafting.ts";
export { type Claim, keepReferences } from "./generation/references.ts";
export { Coverage, loadMatrix, type Matrix } from "./generation/scenarios.ts";
export type { Teacher } from "./generation/teacher.ts";
export type { Manifest } from "./promotion/format.ts";
export { type Sequence, sequencesOf, summarizeMasks } from "./promotion/loss-mask.ts";
export { nextStep } from "./promotion/next-step.ts";
export { recordPilot } from "./promotion/pilot.ts";
export {
  latestRelease,
  manifestFor,
  passGate,
  requireEmpty,
  type TokenizingModel,
  writeRelease,
} from "./promotion/promoting.ts";
export { stopRules } from "./promotion/stop-rules.ts";
export { Refusal, type Release, verifyRelease } from "./promotion/verifying.ts";
export { Batch } from "./records/batches.ts";
export { type Origin, readRecords, STARTER } from "./records/importing.ts";
export { ruleOnLicence } from "./records/licences.ts";
export { pairsIn } from "./records/pairs.ts";
export { type PurgeScope, planPurge, purge, unimport } from "./records/purging.ts";
export { exchangesOf, type TrainingRecord, textOf } from "./records/record.ts";
export { type Mending, repairOf, turnsToMend, unrepaired } from "./records/repairs.ts";
export { agreementIn } from "./review/alpha.ts";
export { goldAnswersOf, type Standing, standingAfter } from "./review/calibration.ts";
export { Desk, type Manual, type Offer, type Receipt, type Task } from "./review/desk.ts";
export { CALIBRATION_ITEMS, loadGold } from "./review/gold.ts";
export { type Answers, LONGEST_COMMENT } from "./review/judgement.ts";
export { describeJudgement, PASS_MARK, type Verdict } from "./review/review.ts";
export { enrol, isPractice, type Reviewer, retire, reviewersOf } from "./review/reviewers.ts";
export { reviewsOf } from "./review/reviews.ts";
export { clarificationsOf, currentRound, reliabilityOf, resumeReview } from "./review/rounds.ts";
export { DIMENSIONS, type Dimension, loadRubric, type Rubric } from "./review/rubric.ts";
export { type BatchProgress, progressOf } from "./review/sampling.ts";
export { LONGEST_SITTING_MINUTES } from "./review/sittings.ts";
export { countUntriaged, insistOnWhole, triage } from "./review/triage.ts";
export { hashOf } from "./signing/canonical.ts";
export {
  makeKeyFile,
  parsePrivateKey,
  publicKeyFile,
  readPrivateKey,
  readPublicKey,
} from "./signing/keys.ts";
export {
  countByStatus,
  type Entry,
  entriesOf,
  entriesWith,
  findEntry,
  type Status,
  shortHash,
} from "./store/entries.ts";
export { Store } from "./store/store.ts";
