import { PAUSE_MS } from "../../device/index.ts";
import { quantileOf } from "../quantile.ts";
import { REPEATED_TURNS } from "./questions.ts";
import type { Trial, Trials } from "./run.ts";
import { STAGES, type Stages } from "./stopwatch.ts";
import type { TeddyTurn, Timed } from "./teddy.ts";

/** Means, which add up to the mean wait. Medians would not. */
export type StageShares = Readonly<Record<keyof Stages, { readonly ms: number; readonly share: number }>>;

export interface Waits {
  /** Those that the model answered. The figures down to `floorMs` are of these alone. */
  readonly questions: number;
  /** Those meant for the model that got a script or a prepared line. */
  readonly leftOut: number;
  readonly medianMs: number;
  readonly p95Ms: number;
  readonly firstTurnMedianMs: number;
  readonly laterTurnMedianMs: number;
  readonly stages: StageShares;
  readonly baselineMedianMs: number;
  readonly baselineP95Ms: number;
  readonly baselineStages: StageShares;
  /** The median of the longer of the end-of-turn wait and the baseline's compute. */
  readonly floorMs: number;
  /** From the end of the end-of-turn wait. */
  readonly scripts: { readonly count: number; readonly medianMs: number; readonly longestMs: number };
  readonly gaps: { readonly count: number; readonly p95Ms: number; readonly shareUnderASecond: number };
  readonly long?: Drift;
}

/** The same questions, early and late in one conversation. */
export interface Drift {
  readonly secondTurnMs: number;
  readonly lastTurnMs: number;
  readonly earlyMedianMs: number;
  readonly lateMedianMs: number;
}

const median = (values: readonly number[]): number => Math.round(quantileOf(values, 0.5));
const p95 = (values: readonly number[]): number => Math.round(quantileOf(values, 0.95));
const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
const waitsOf = (turns: readonly Timed[]): number[] => turns.map(({ firstSoundMs }) => firstSoundMs);

export function summarize({ trials, scripted, long }: Trials): Waits {
  const answered = trials.filter(({ baseline }) => baseline);
  const teddyIn = (some: readonly Trial[]): TeddyTurn[] => some.map(({ teddy }) => teddy);
  const [teddy, baseline] = [teddyIn(answered), answered.flatMap((trial) => trial.baseline ?? [])];
  const scripts = scripted
    .filter(({ route }) => route !== "chat")
    .map(({ firstAudioMs }) => firstAudioMs - PAUSE_MS.finished);
  const gaps = teddy.flatMap(({ gapsMs }) => gapsMs);
  return {
    questions: answered.length,
    leftOut: trials.length - answered.length,
    medianMs: median(waitsOf(teddy)),
    p95Ms: p95(waitsOf(teddy)),
    firstTurnMedianMs: median(waitsOf(teddyIn(answered.filter(({ turn }) => turn === 1)))),
    laterTurnMedianMs: median(waitsOf(teddyIn(answered.filter(({ turn }) => turn > 1)))),
    stages: sharesOf(teddy),
    baselineMedianMs: median(waitsOf(baseline)),
    baselineP95Ms: p95(waitsOf(baseline)),
    baselineStages: sharesOf(baseline),
    floorMs: median(baseline.map(floorOf)),
    scripts: { count: scripts.length, medianMs: median(scripts), longestMs: quantileOf(scripts, 1) },
    gaps: {
      count: gaps.length,
      p95Ms: p95(gaps),
      shareUnderASecond: gaps.filter((ms) => ms < 1000).length / gaps.length,
    },
    ...(long.length > 0 && { long: driftOf(waitsOf(long)) }),
  };
}

function floorOf({ firstSoundMs, stages }: Timed): number {
  return Math.max(PAUSE_MS.finished, firstSoundMs - stages.pause - stages.speaker);
}

function sharesOf(turns: readonly Timed[]): StageShares {
  const entries = STAGES.map((stage) => {
    const total = sum(turns.map(({ stages }) => stages[stage]));
    return [stage, { ms: Math.round(total / turns.length), share: total / sum(waitsOf(turns)) }];
  });
  return Object.fromEntries(entries);
}

function driftOf(waits: readonly number[]): Drift {
  return {
    secondTurnMs: median(waits.slice(1, 2)),
    lastTurnMs: median(waits.slice(-1)),
    earlyMedianMs: median(waits.slice(1, 1 + REPEATED_TURNS)),
    lateMedianMs: median(waits.slice(-REPEATED_TURNS)),
  };
}
