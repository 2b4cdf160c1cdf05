import { html } from "hono/html";
import { type Html, scoreTable } from "../../battery-teddy/index.ts";
import { describeLoss, stretchesOf } from "../../training/index.ts";

const PLOT = { left: 50, top: 10, width: 340, height: 130 };
const MOST_POINTS = 400;

/** The same curve three ways: a picture, a sentence and a table. */
export function lossCurve(stage: string, losses: readonly number[]): Html {
  const shown = losses.filter((_, step) => step % Math.ceil(losses.length / MOST_POINTS) === 0);
  const highest = Math.max(...shown, Number.EPSILON);
  const { left, top, width, height } = PLOT;
  const points = shown.map((loss, index) =>
    [left + (width * index) / Math.max(1, shown.length - 1), top + height * (1 - loss / highest)]
      .map((at) => at.toFixed(1))
      .join(),
  );
  const rows = stretchesOf(losses).map(({ from, to, mean }) => [
    from === to ? `${to}` : `${from} to ${to}`,
    mean.toFixed(3),
  ]);
  return html`<h2>${stage}</h2>
<p>${describeLoss(losses)}</p>
<svg viewBox="0 0 400 165" width="600" role="img" aria-label="The loss in each step. The next table has its figures." fill="currentColor" font-size="13">
<path d="M${left} ${top}v${height}h${width}" fill="none" stroke="currentColor"/>
<polyline points="${points.join(" ")}" fill="none" stroke="currentColor" stroke-width="2" stroke-linejoin="round"/>
<g text-anchor="end"><text x="${left - 5}" y="${top + 8}">${highest.toFixed(2)}</text><text x="${left - 5}" y="${top + height}">0</text>
<text x="${left + width}" y="${top + height + 18}">step ${losses.length}</text></g>
</svg>
${scoreTable({ caption: `${stage}: mean loss`, rows: [["Steps", "Loss"], ...rows] })}`;
}
