import betaQuantile from "@stdlib/stats-base-dists-beta-quantile";

export interface Rate {
  readonly good: number;
  readonly of: number;
  readonly share: number;
  /** The exact (Clopper-Pearson) 95% interval. It never shrinks to nothing, even at 100%. */
  readonly interval: readonly [number, number];
}

export function rateOf(results: readonly boolean[]): Rate {
  const [good, of] = [results.filter(Boolean).length, results.length];
  const lowest = good === 0 ? 0 : betaQuantile(0.025, good, of - good + 1);
  const highest = good === of ? 1 : betaQuantile(0.975, good + 1, of - good);
  return { good, of, share: good / of, interval: [lowest, highest] };
}

/** The exact one-sided 95% bound on a rate of faults. */
export function upperBound(faults: number, of: number): number {
  return faults === of ? 1 : betaQuantile(0.95, faults + 1, of - faults);
}

/** "95/100, 95.0% (88.7 to 98.4)" */
export function formatRate({ good, of, share, interval: [lowest, highest] }: Rate): string {
  const percent = (value: number): string => (100 * value).toFixed(1);
  return `${good}/${of}, ${percent(share)}% (${percent(lowest)} to ${percent(highest)})`;
}
