// Draws docs/stages.svg: teddy bench --json | node scripts/chart-stages.mjs > docs/stages.svg
import { json } from "node:stream/consumers";
import { create } from "xmlbuilder2";

const STAGES = {
  pause: ["wait for a pause", "#bbbbbb"],
  transcribe: ["transcribe", "#0077bb"],
  route: ["route", "#000000"],
  read: ["model reads", "#33bbee"],
  write: ["model writes", "#ee7733"],
  check: ["check", "#cc3311"],
  voice: ["voice", "#009988"],
  speaker: ["speaker", "#ee3377"],
};
const BAR = { left: 80, width: 560, height: 30, step: 44 };

const results = await json(process.stdin);
const rows = Object.entries({ Teddy: results.stages, Baseline: results.baselineStages });
const totalOf = (stages) => Object.values(stages).reduce((sum, { ms }) => sum + ms, 0);
const scale = BAR.width / Math.max(...rows.map(([, stages]) => totalOf(stages)));

const svg = create().ele("http://www.w3.org/2000/svg", "svg", {
  viewBox: "0 0 720 160",
  role: "img",
  "font-family": "sans-serif",
  "font-size": 14,
});
svg.ele("title").txt("The mean time of each stage, from the end of the child's speech to the first sound");
svg.ele("rect", { width: "100%", height: "100%", fill: "white" });
for (const [row, [name, stages]] of rows.entries()) {
  const y = 12 + row * BAR.step;
  let x = BAR.left;
  svg.ele("text", { x: 8, y: y + 20 }).txt(name);
  for (const [stage, [, fill]] of Object.entries(STAGES)) {
    const width = Math.round(stages[stage].ms * scale);
    svg.ele("rect", { x, y, width, height: BAR.height, fill });
    x += width;
  }
  svg.ele("text", { x: x + 8, y: y + 20 }).txt(`${(totalOf(stages) / 1000).toFixed(1)} s`);
}
for (const [index, [label, fill]] of Object.values(STAGES).entries()) {
  const [x, y] = [BAR.left + (index % 4) * (BAR.width / 4), 108 + Math.floor(index / 4) * 24];
  svg.ele("rect", { x, y, width: 14, height: 14, fill });
  svg.ele("text", { x: x + 20, y: y + 12 }).txt(label);
}
process.stdout.write(`${svg.end({ prettyPrint: true, headless: true })}\n`);
