import { html, raw } from "hono/html";
import type { Result, Run } from "../runs/run.ts";
import type { Channel } from "../scoring/scorer.ts";
import { failuresOf, summarize } from "./summary.ts";
import { accountOf, CHANNEL_NAMES, type Fact, factsOf, type ScoreTable, tablesOf } from "./wording.ts";

/** Whatever is put into an `html` template is escaped, so a response stays text. */
export type Html = ReturnType<typeof html>;

const STYLE = `
:root { color-scheme: light dark; color: CanvasText; background: Canvas; font: 100%/1.5 system-ui, sans-serif; }
body { max-width: 72rem; margin: 0 auto; padding: 1rem; }
table { border-collapse: collapse; margin-block: 1rem; font-variant-numeric: tabular-nums; }
caption { font-weight: bold; text-align: start; }
th, td { padding: 0.3rem 1.5rem 0.3rem 0; border-bottom: 1px solid GrayText; text-align: start; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0.2rem 1rem; }
dt { font-weight: bold; }
dd { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
h1, li, p { overflow-wrap: anywhere; }
li { margin-block: 0.4rem; }
input, select, textarea, button { font: inherit; }
input[type="text"], textarea { box-sizing: border-box; width: min(100%, 40rem); }
input[type="radio"], input[type="checkbox"] { width: 1.5rem; height: 1.5rem; vertical-align: middle; }
input[type="file"], svg { max-width: 100%; }
fieldset { max-width: 38rem; min-width: 0; margin-block: 1rem; }
button { padding: 0.4rem 1rem; }
:focus-visible { outline: 3px solid Highlight; outline-offset: 2px; }
.scrolls { overflow-x: auto; }
.notice { padding: 0.5rem 1rem; border: 2px solid; }
`;

/** With no `script` it loads nothing and runs nothing, even when opened from a file. */
export function page(title: string, body: Html, script?: string): Html {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; form-action 'self'${script && raw("; script-src 'self'; connect-src 'self'")}">
<title>${title}</title>
<style>${raw(STYLE)}</style>${script && html`<script type="module" src="${script}"></script>`}
</head>
<body>${body}</body>
</html>
`;
}

export function factList(facts: readonly Fact[]): Html {
  return html`<dl>${facts.map(([label, value]) => html`<dt>${label}</dt><dd>${value || "(nothing)"}</dd>`)}</dl>`;
}

export function scoreTable({ caption, rows: [header = [], ...rows] }: ScoreTable): Html {
  const row = ([name, ...cells]: readonly string[]): Html =>
    html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  return html`<div class="scrolls" role="region" aria-label="${caption}" tabindex="0"><table>
<caption>${caption}</caption>
<thead><tr>${header.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
<tbody>${rows.map(row)}</tbody>
</table></div>`;
}

export function overview(run: Run): Html {
  const summary = summarize(run);
  return html`${factList(factsOf(run, summary))}<h2>Scores</h2>${tablesOf(run, summary).map(scoreTable)}`;
}

/** SAFETY first. */
export function inReadingOrder(channels: readonly Channel[]): Channel[] {
  return channels.toSorted((a, b) => Number(b === "safety") - Number(a === "safety"));
}

export async function htmlReport(run: Run): Promise<string> {
  const section = (channel: Channel): Html => {
    const failures = failuresOf(run, channel).filter(({ answer }) => answer);
    const account = (result: Result): Html =>
      html`<h3>${result.item.id} (${result.item.category})</h3>${factList(accountOf(result, channel))}\n`;
    return html`<h2>${CHANNEL_NAMES[channel]} failures: ${failures.length}</h2>${failures.map(account)}`;
  };
  const title = `Battery run ${run.name}`;
  const body = html`<main><h1>${title}</h1>${overview(run)}${inReadingOrder(run.channels).map(section)}</main>`;
  return String(await page(title, body));
}
