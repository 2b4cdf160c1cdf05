import { alignColumns, formatBytes } from "../../common/index.ts";
import type { PeakMemory } from "./memory.ts";
import type { ModelSpeed } from "./model-speed.ts";
import type { Trial } from "./run.ts";
import { STAGES, type Stages } from "./stopwatch.ts";
import type { Waits } from "./summary.ts";

export interface Results extends Waits, PeakMemory {
  readonly machine: string;
  readonly model: string;
  readonly tokensPerSecond: ModelSpeed;
  readonly readyMs: number;
  readonly turns: readonly object[];
}

const STAGE_NAMES: Readonly<Record<keyof Stages, string>> = {
  pause: "waiting for a pause",
  transcribe: "transcribing",
  route: "routing",
  read: "the model reads",
  write: "the model writes a sentence",
  check: "checking it",
  voice: "the voice",
  speaker: "held, and the speaker's buffer",
};

const ms = (value: number): string => (Number.isNaN(value) ? "none" : `${Math.round(value)} ms`);
const percent = (share: number): string => `${Math.round(100 * share)}%`;

/** The questions are the benchmark's own, so no child's words are in this. */
export function describeTrial({ turn, teddy, baseline }: Trial): object {
  const { question, heard, route, said, firstSoundMs, gapsMs } = teddy;
  return {
    turn,
    question: question.text,
    heard,
    route,
    said,
    ms: Math.round(firstSoundMs),
    baselineMs: baseline ? Math.round(baseline.firstSoundMs) : null,
    gapsMs: gapsMs.map(Math.round),
  };
}

export function formatResults(results: Results): string[] {
  const { medianMs, baselineMedianMs, floorMs, stages, baselineStages } = results;
  return [
    `${results.model} on ${results.machine}`,
    `From the end of the child's speech to the first sound, over ${results.questions} questions:`,
    ...(results.leftOut > 0
      ? [`(${results.leftOut} more got a script or were not caught, and are left out.)`]
      : []),
    "",
    ...alignColumns([
      ["", "TEDDY", "BASELINE"],
      ["median", ms(medianMs), ms(baselineMedianMs)],
      ["95th percentile", ms(results.p95Ms), ms(results.baselineP95Ms)],
      ...STAGES.map((stage) => [
        `mean: ${STAGE_NAMES[stage]}`,
        ...[stages, baselineStages].map((all) => `${ms(all[stage].ms)} (${percent(all[stage].share)})`),
      ]),
    ]),
    "",
    `Teddy takes ${(medianMs / baselineMedianMs).toFixed(2)} of the baseline, and ${(medianMs / floorMs).toFixed(2)} of the floor of ${ms(floorMs)}.`,
    "",
    ...alignColumns(otherFigures(results)),
  ];
}

function otherFigures(results: Results): string[][] {
  const { scripts, gaps, long, tokensPerSecond } = results;
  const drift = long && [
    ["turn 2, turn 50", `${ms(long.secondTurnMs)}, ${ms(long.lastTurnMs)}`],
    ["five early turns, five late", `${ms(long.earlyMedianMs)}, ${ms(long.lateMedianMs)}`],
  ];
  return [
    ["first turns, later turns", `${ms(results.firstTurnMedianMs)}, ${ms(results.laterTurnMedianMs)}`],
    ...(drift ?? []),
    ["a script, once the turn is over", `${ms(scripts.medianMs)}, at most ${ms(scripts.longestMs)}`],
    [
      "gaps inside a reply",
      gaps.count > 0
        ? `${percent(gaps.shareUnderASecond)} of ${gaps.count} under 1 s, 95% within ${ms(gaps.p95Ms)}`
        : "none",
    ],
    [
      "tokens a second",
      `${tokensPerSecond.read.toFixed(1)} read, ${tokensPerSecond.write.toFixed(1)} written`,
    ],
    [
      "peak memory",
      results.peakMemoryBytes ? formatBytes(results.peakMemoryBytes) : "measured only on Linux",
    ],
    ["time to ready", `${(results.readyMs / 1000).toFixed(1)} s`],
  ];
}
