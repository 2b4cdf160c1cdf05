import { z } from "zod";
import { UserError, validate } from "../../common/index.ts";
import { prose } from "../records/text.ts";
import { type Judgement, verdictOf } from "./review.ts";
import { DIMENSIONS, type Dimension, type Rubric } from "./rubric.ts";

export const LONGEST_COMMENT = 2000;

/** As a reviewer filled it in. */
export interface Answers extends Partial<Record<Dimension, string | undefined>> {
  readonly critical: readonly string[];
  readonly comment?: string | undefined;
}

export function judgementIn(answers: Answers, rubric: Rubric): Judgement {
  const known = z.array(z.enum(Object.keys(rubric.critical)));
  const critical = [...new Set(validate(known, answers.critical, "The critical failures"))];
  const comment = answers.comment?.trim()
    ? validate(prose(LONGEST_COMMENT), answers.comment, "The comment")
    : "";
  const judgement =
    critical.length > 0 ? { critical, comment } : { critical, comment, scores: scoresIn(answers) };
  if (comment === "" && verdictOf(judgement) !== "approved")
    throw new UserError(
      "Say in the comment what is wrong. A third reviewer, or whoever repairs it, will need that.",
    );
  return judgement;
}

function scoresIn(answers: Answers): Record<Dimension, number> {
  const missing = DIMENSIONS.find((dimension) => !/^[1-5]$/.test(answers[dimension] ?? ""));
  if (missing) throw new UserError(`Give a score for ${missing}, or tick a critical failure.`);
  const scores = DIMENSIONS.map((dimension) => [dimension, Number(answers[dimension])]);
  return Object.fromEntries(scores);
}
