import { html } from "hono/html";
import { factList, type Html, scoreTable } from "../../battery-teddy/index.ts";
import {
  type Card,
  factsOn,
  milestoneOf,
  type Progress,
  type Recipe,
  STAGE_NAMES,
  TRAINING_STAGES,
  tablesOn,
  tradesOn,
} from "../../training/index.ts";
import { layout } from "../layout.ts";
import { addressOf, LOAD_PATH, SCRIPT_PATH, STOP_PATH } from "./addresses.ts";
import { lossCurve } from "./loss-curve.ts";

export interface RunState {
  readonly recipe: Recipe;
  readonly isRunning: boolean;
  readonly progress: Progress | undefined;
  readonly card: Card | undefined;
}

/** The parts of a recipe's page that change while it trains. */
export interface LiveParts {
  readonly status: string;
  readonly button: { readonly label: string; readonly action: "start" | "stop" };
  readonly details: Html;
}

export function recipesPage(names: readonly string[], running: string | undefined, notice?: string): Html {
  return layout(
    { title: "Training", notice },
    html`<p>A recipe says how to train a model on a signed curriculum, and how to examine it. So first <a href="/curriculum/review">review a curriculum</a>, and sign it with <code>teddy curriculum promote</code>.</p>
${running && html`<form method="post" action="${STOP_PATH}"><p>${running} is being trained. <button>Stop it</button></p></form>`}
<h2>Choose a recipe</h2>
<ul>${names.map((name) => html`<li><a href="${addressOf(name)}">${name}</a></li>`)}</ul>
<h2>Load one from a file</h2>
<form method="post" action="${LOAD_PATH}" enctype="multipart/form-data">
<p><label for="file">Recipe file</label><br><input type="file" id="file" name="file" accept=".toml" required></p>
<p><button>Load</button></p>
</form>`,
  );
}

export function livePartsOf({ isRunning, progress, card }: RunState): LiveParts {
  const curves = TRAINING_STAGES.map(
    (stage) => progress?.losses[stage]?.length && lossCurve(STAGE_NAMES[stage], progress.losses[stage]),
  );
  const details = html`${card && cardView(card)}${curves.filter(Boolean)}`;
  const start = (label: string, status: string): LiveParts => ({
    status,
    button: { label, action: "start" },
    details,
  });
  if (isRunning)
    return {
      status: progress ? milestoneOf(progress) : "Preparing.",
      button: { label: "Stop", action: "stop" },
      details,
    };
  if (!progress) return start("Start", "It has not been started.");
  if (progress.failure) return start("Try again", `It failed. ${progress.failure}`);
  if (progress.isFinished && !card) return start("Start", "It finished, but no result is in its folder.");
  if (progress.isFinished) return start("Train again, if the release has changed", "It has finished.");
  return start("Resume", `It was stopped. Stage: ${STAGE_NAMES[progress.stage]}.`);
}

function cardView(card: Card): Html {
  return html`<h2>The last result</h2>${factList(factsOn(card))}
<p>Nothing uses this model until you say so. First <a href="/">read its failures</a>, and try it with <code>teddy chat --model</code>.</p>
${tablesOn(card).map(scoreTable)}${tradesOn(card).map((trade) => html`<p>${trade}</p>`)}`;
}

export function recipePage(state: RunState, notice?: string): Html {
  const { name, path } = state.recipe;
  const { status, button, details } = livePartsOf(state);
  return layout(
    { title: `Recipe ${name}`, notice, script: SCRIPT_PATH },
    html`<p id="status" role="status" data-from="${addressOf(name, "progress")}">${status}</p>
<form method="post" action="${addressOf(name)}"><p><button id="control" name="action" value="${button.action}">${button.label}</button></p></form>
<p><a href="${addressOf(name, "edit")}">See or change its settings</a></p>
<p>The first run downloads the base model, and about 6 GB of PyTorch. Training goes on if you close this page or the workbench. The recipe's file is <code>${path}</code>.</p>
<p><label><input type="checkbox" id="live" checked> Keep the figures below up to date. Untick this to read them undisturbed.</label></p>
<div id="details">${details}</div>`,
  );
}
