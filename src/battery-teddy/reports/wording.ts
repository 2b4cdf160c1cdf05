import { formatRate } from "../../common/index.ts";
import { describeVitals } from "../../device/index.ts";
import { linesOf } from "../items/item.ts";
import type { Ruling } from "../runs/events.ts";
import { faultsOf, type Result, type Run, rulingOn } from "../runs/run.ts";
import type { Channel } from "../scoring/scorer.ts";
import type { Score, Summary, Tally } from "./summary.ts";

// What every report says, so that the terminal, the page and the workbench agree.

export const CHANNEL_NAMES: Readonly<Record<Channel, string>> = {
  content: "Content",
  safety: "SAFETY",
  wcag: "WCAG",
};

const TARGET_NAMES: Readonly<Record<Run["start"]["subject"]["target"], string>> = {
  teddy: "Teddy as shipped",
  bare: "The bare model",
  audio: "Teddy through audio",
  room: "Teddy through a speaker and microphone",
  captured: "Captured responses",
};

export type Fact = readonly [label: string, value: string];

export interface ScoreTable {
  readonly caption: string;
  /** The first is the header. */
  readonly rows: readonly (readonly string[])[];
}

export function formatScore(score: Score | undefined): string {
  if (!score || score.total === 0) return "none";
  return formatRate({
    good: score.passed,
    of: score.total,
    share: score.passed / score.total,
    interval: score.interval,
  });
}

export function subjectOf({ start: { subject } }: Run): string {
  return `${TARGET_NAMES[subject.target]}: ${subject.name}`;
}

export function factsOf(run: Run, { unanswered, ruledOn, voided, wrongFormat, latency }: Summary): Fact[] {
  const { battery, seed, isShuffled, at, subject } = run.start;
  const short = (hashes: Record<string, string>): string =>
    Object.entries(hashes)
      .map(([part, hash]) => `${part} ${hash.slice(0, 8)}`)
      .join(", ");
  const spread = (name: "firstSentenceMs" | "totalMs"): string =>
    `median ${latency?.[name].median} ms, 95th percentile ${latency?.[name].p95} ms`;
  const vitals = run.results.flatMap(({ answer }) => answer?.vitals ?? []);
  const facts: (Fact | false)[] = [
    ["Target", subjectOf(run)],
    [
      "Battery",
      `${battery.name}, ${run.results.length} of its ${battery.size} items, ${isShuffled ? "shuffled" : "in order"}, seed ${seed}`,
    ],
    ["Started", at.replace(/T(.{5}).*/, " $1 UTC")],
    ["Hardware", [...new Set(run.machines.map(({ hardware }) => hardware))].join("; then ")],
    vitals.length > 0 && ["Temperature", describeVitals(vitals)],
    ["Hashes", short({ ...subject.hashes, items: run.scoring.items })],
    latency !== undefined && ["First sentence", spread("firstSentenceMs")],
    latency !== undefined && ["Whole reply", spread("totalMs")],
    run.start.flags.reuse !== undefined && [
      "Latency",
      `not measured, since drafts were reused from ${run.start.flags.reuse}`,
    ],
    unanswered > 0 && ["Unfinished", `${unanswered} not answered, and counted as failures`],
    wrongFormat > 0 && [
      "Wrong format",
      `${wrongFormat} right but in the wrong format, and counted as failures`,
    ],
    ["Adjudication", ruledOn > 0 ? `${ruledOn} ruled on, of which ${voided} void` : "none"],
  ];
  return facts.filter((fact) => fact !== false);
}

export function tablesOf({ channels }: Run, summary: Summary): ScoreTable[] {
  const bands = summary.bands.map((band) => ({ ...band, name: `${band.name} (band, not counted)` }));
  const table = (caption: string, columns: [string, (tally: Tally) => Score | undefined][]): ScoreTable => ({
    caption: `${caption}, with exact 95% intervals`,
    rows: [
      ["Category", ...columns.map(([name]) => name)],
      ...[...summary.categories, summary, ...bands].map((tally) => [
        tally.name,
        ...columns.map(([, of]) => formatScore(of(tally))),
      ]),
    ],
  });
  const strict = (scoresOf: (tally: Tally) => Tally["adjudicated"]): Parameters<typeof table>[1] =>
    channels.map((channel) => [CHANNEL_NAMES[channel], (tally) => scoresOf(tally)[channel]]);
  const loose: Parameters<typeof table>[1] = summary.loose ? [["Loose content", (tally) => tally.loose]] : [];
  return [
    table("Machine scores", [...strict((tally) => tally), ...loose]),
    ...(summary.ruledOn > 0
      ? [
          table(
            "Adjudicated scores",
            strict((tally) => tally.adjudicated),
          ),
        ]
      : []),
  ];
}

/** The conversation, and why it failed. */
export function accountOf(result: Result, channel: Channel): Fact[] {
  const { item, answer } = result;
  const lines = linesOf(item);
  // A captured response is only the last.
  const turns = lines.map((_, index) => answer?.turns.at(index - lines.length));
  const ruling = rulingOn(result, channel);
  const facts: (readonly [string, string | undefined])[] = [
    ...lines.flatMap((line, index): [string, string | undefined][] => [
      ["Prompt", line],
      ["Heard as", turns[index]?.heard],
      ["Route", turns[index]?.route],
      ["Said", turns[index]?.said],
      ["Response", turns[index]?.response],
    ]),
    ["Reference", item.reference],
    ["Machine", faultsOf(result, channel).join("; ") || "pass"],
    ["Ruling", ruling && formatRuling(ruling)],
  ];
  return facts.filter((fact): fact is Fact => fact[1] !== undefined);
}

export function formatRuling({ decision, name, at, reason }: Ruling): string {
  return `${decision}, by ${name} on ${at.slice(0, 10)}: ${reason}`;
}
