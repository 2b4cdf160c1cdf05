import { html } from "hono/html";
import type { Html } from "../../battery-teddy/index.ts";
import {
  type Answers,
  DIMENSIONS,
  type Dimension,
  LONGEST_COMMENT,
  PASS_MARK,
  type Rubric,
} from "../../curriculum/index.ts";

export const REVIEW_PATH = "/curriculum/review";

export function answersIn(form: URLSearchParams): Answers {
  const scores = DIMENSIONS.map((dimension) => [dimension, form.get(dimension) ?? undefined]);
  return {
    ...Object.fromEntries(scores),
    critical: form.getAll("critical"),
    comment: form.get("comment") ?? "",
  };
}

export function reviewForm(token: string, rubric: Rubric, answers: Answers = { critical: [] }): Html {
  const failure = ([name, meaning]: [string, string]): Html =>
    html`<p><label><input type="checkbox" name="critical" value="${name}" ${answers.critical.includes(name) && "checked"}> ${meaning}</label></p>`;
  const scale = (dimension: Dimension): Html => {
    const { question, anchors } = rubric.scores[dimension];
    const choices = anchors.map((anchor, index) => {
      const score = String(index + 1);
      return html`<p><label><input type="radio" name="${dimension}" value="${score}" ${answers[dimension] === score && "checked"}> ${score}: ${anchor}</label></p>`;
    });
    return html`<fieldset><legend>${question}</legend>${choices.reverse()}</fieldset>`;
  };
  return html`<form method="post" action="${REVIEW_PATH}">
<input type="hidden" name="token" value="${token}">
<h2>Critical failures</h2>
<p>One is enough to reject the record, and it then needs no scores. In a story or a pretend game, a character may speak, feel and act, even when Teddy plays it.
<a href="#scores">There is none: go to the scores</a>.</p>
<fieldset><legend>Tick any that you find, in any turn</legend>${Object.entries(rubric.critical).map(failure)}</fieldset>
<h2 id="scores">Scores</h2>
<p>A record needs ${PASS_MARK} or more on each to be trained on.</p>
${DIMENSIONS.map(scale)}
<p><label for="comment">Comment, if you reject it: what is wrong, and in which turn?</label><br>
<textarea id="comment" name="comment" rows="3" maxlength="${LONGEST_COMMENT}">${answers.comment}</textarea></p>
<p><button>Sign and go on</button></p>
</form>`;
}
