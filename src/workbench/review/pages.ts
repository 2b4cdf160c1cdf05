import { html } from "hono/html";
import { factList, type Html } from "../../battery-teddy/index.ts";
import {
  type Answers,
  CALIBRATION_ITEMS,
  type Claim,
  describeJudgement,
  LONGEST_SITTING_MINUTES,
  type Offer,
  type Receipt,
  type Rubric,
  type Standing,
  type Task,
  type Verdict,
} from "../../curriculum/index.ts";
import { layout } from "../layout.ts";
import { REVIEW_PATH, reviewForm } from "./review-form.ts";

const VERDICT_NAMES: Readonly<Record<Verdict, string>> = {
  approved: "fit to train on",
  minor: "a minor failure",
  critical: "a critical failure",
};

const SETBACKS: Readonly<Record<NonNullable<Standing["setback"]>, string>> = {
  failed:
    "Your last try missed a critical failure, or had more than two other answers wrong. Here are new items.",
  drifted:
    "Some of your records were hidden items with known answers, and yours differed. Your latest reviews will be done again.",
};

export interface Sitting {
  readonly reviewer: string;
  readonly rubric: Rubric;
  readonly clarifications: readonly string[];
  readonly notice?: string | undefined;
  /** What was filled in, if it could not be saved. */
  readonly answers?: Answers | undefined;
}

/** `unsent` is a review that arrived with no key to sign it. It is saved after signing in. */
export function signInPage(notice: string | undefined, unsent = ""): Html {
  return layout(
    { title: "Review the curriculum", notice },
    html`<p>You judge each record alone. You are not shown what another reviewer, the safety layer or a model made of it.</p>
<form method="post" action="/curriculum/sign-in" enctype="multipart/form-data">
<input type="hidden" name="unsent" value="${unsent}">
<p><label for="key">Your key file</label><br><input type="file" id="key" name="key" required></p>
<p><button>Sign in</button></p>
</form>
<p>The key signs your reviews, and is held only in memory. If you have none, ask for one from
<code>teddy curriculum reviewer add</code>.</p>`,
  );
}

export function noCurriculumPage(): Html {
  return layout(
    { title: "Review the curriculum" },
    html`<p>There is no curriculum yet. Start one with <code>teddy curriculum import --starter</code>.</p>`,
  );
}

export function deskPage(offer: Offer, sitting: Sitting): Html {
  const [title, content] = "task" in offer ? taskView(offer.task, sitting) : idleView(offer);
  return layout(
    { title, notice: sitting.notice },
    html`${content}
<form method="post" action="/curriculum/sign-out"><p>You are ${sitting.reviewer}. <button>Sign out</button></p></form>`,
  );
}

function idleView(offer: Exclude<Offer, { task: Task }>): [string, Html] {
  const again = html`<p><a href="${REVIEW_PATH}">Look again</a></p>`;
  if ("halt" in offer) {
    return [
      "Review has halted",
      html`<p>It halted because ${offer.halt}. That usually means that the rubric is being read in two ways.
Talk it over, and then run <code>teddy curriculum resume</code>. Your reviews are saved.</p>${again}`,
    ];
  }
  if ("restMinutes" in offer) {
    return [
      "Time for a break",
      html`<p>You have reviewed for ${LONGEST_SITTING_MINUTES} minutes, and your reviews are saved.
Minutes until you can go on: ${offer.restMinutes}.</p>${again}`,
    ];
  }
  return [
    "Nothing is waiting for you",
    html`<p>Records waiting for other reviewers: ${offer.waitingForOthers}.</p>${again}`,
  ];
}

function taskView(task: Task, { rubric, clarifications, answers }: Sitting): [string, Html] {
  const { calibration, dispute, claims } = task;
  const section = (heading: string, items: readonly (Html | string)[] = []): Html | false =>
    items.length > 0 && html`<h2>${heading}</h2><ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;
  const preface =
    calibration?.answers.length === 0 &&
    html`<p>${calibration.setback && SETBACKS[calibration.setback]} These ${CALIBRATION_ITEMS} items have known answers, which you see after giving yours.
To pass, catch every critical failure, and get no more than two others wrong.</p>`;
  const title = dispute ? "Break a tie" : "Review a record";
  return [
    calibration ? `Calibration: ${calibration.answers.length + 1} of ${CALIBRATION_ITEMS}` : title,
    html`${preface}${recordView(task)}
${section("Its claims, beside the references", claims.map(claimView))}
${section("What the other reviewers said", dispute?.map(describeJudgement))}
${section("How the rubric is to be read", clarifications)}
${reviewForm(task.token, rubric, answers)}`,
  ];
}

function recordView({ age, exchanges, passage }: Pick<Task, "age" | "exchanges" | "passage">): Html {
  const lines = exchanges.flatMap(({ heard, said }) => [["Child", heard] as const, ["Teddy", said] as const]);
  return passage === undefined
    ? html`<h2>A conversation with a child of about ${age}</h2>${factList(lines)}`
    : html`<h2>A passage for pretraining</h2>
<p>Nobody says it to a child. For help and manner, ask whether a child's toy should learn to write like this.</p>
${factList([["Text", passage]])}`;
}

function claimView({ sentence, passages }: Claim): Html {
  return html`${sentence}${
    passages.length > 0
      ? passages.map(({ file, text }) => html`<blockquote>${text} <cite>${file}</cite></blockquote>`)
      : html`<blockquote>No passage is about this.</blockquote>`
  }`;
}

export function noticeFor({ isSaved, lesson }: Receipt): string {
  if (!isSaved) return "That page was out of date, so nothing was saved from it.";
  if (!lesson) return "Saved.";
  const { item, isRight, isCalibrated } = lesson;
  const known = `${VERDICT_NAMES[item.verdict]}${item.fault ? ` (${item.fault})` : ""}`;
  return `${isRight ? "Right" : "Not so"}: that one was ${known}. ${item.why}${isCalibrated ? " You are calibrated." : ""}`;
}
