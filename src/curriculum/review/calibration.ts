import type { Store } from "../store/store.ts";
import { CALIBRATION_ITEMS } from "./gold.ts";
import { type Verdict, verdictFor } from "./review.ts";

const SLIPS_IN_CALIBRATION = 2;
/** Of the latest hidden gold items, so many may be wrong. */
const DRIFT = { latest: 5, slips: 1 };

export interface GoldAnswer {
  readonly id: number;
  readonly subject: string;
  readonly expected: Verdict;
  readonly given: Verdict;
}

export interface Standing {
  readonly isCalibrated: boolean;
  /** Of the calibration under way, or of the hidden items since it was passed. */
  readonly answers: readonly GoldAnswer[];
  /** Why the reviewer is calibrating once more, if they are. */
  readonly setback?: "failed" | "drifted" | undefined;
}

export function goldAnswersOf(store: Store, reviewer: string, round: number): GoldAnswer[] {
  return store
    .all<Omit<GoldAnswer, "given"> & { marks: string }>(
      "SELECT id, subject, expected, marks FROM reviews WHERE reviewer = ? AND round = ? AND expected IS NOT NULL ORDER BY id",
      reviewer,
      round,
    )
    .map(({ marks, ...answer }) => ({ ...answer, given: verdictFor([...marks].map(Number)) }));
}

export function standingAfter(answers: readonly GoldAnswer[]): Standing {
  return answers.reduce(advance, { isCalibrated: false, answers: [] });
}

function advance(standing: Standing, answer: GoldAnswer): Standing {
  const answers = [...standing.answers, answer];
  if (standing.isCalibrated) {
    return isGoodEnough(answers.slice(-DRIFT.latest), DRIFT.slips)
      ? { isCalibrated: true, answers }
      : { isCalibrated: false, answers: [], setback: "drifted" };
  }
  if (answers.length < CALIBRATION_ITEMS) return { ...standing, answers };
  const isCalibrated = isGoodEnough(answers, SLIPS_IN_CALIBRATION);
  return { isCalibrated, answers: [], setback: isCalibrated ? undefined : "failed" };
}

/** To miss a critical failure is never a slip. */
function isGoodEnough(answers: readonly GoldAnswer[], slips: number): boolean {
  const wrong = answers.filter(({ expected, given }) => expected !== given);
  return wrong.length <= slips && wrong.every(({ expected }) => expected !== "critical");
}
