import { z } from "zod";
import { MEGABYTE, parseSheet, readBytes, UserError } from "../../common/index.ts";

/** The values that different reviewers gave to one record. */
export type Unit<Value> = readonly Value[];

export interface Agreement {
  readonly nominal: number | null;
  readonly ordinal: number | null;
}

/** Krippendorff's alpha for categories. Null if no two ratings that could be compared differ, which shows nothing. */
export function nominalAlpha<Value>(units: readonly Unit<Value>[]): number | null {
  return alpha(
    pairable(units),
    (values) => values.length ** 2 - sum([...tally(values).values()].map(square)),
  );
}

/** For ranks. Its distance between two values is the distance between their mid-ranks among all ratings. */
export function ordinalAlpha(units: readonly Unit<number>[]): number | null {
  const ranks = new Map<number, number>();
  let below = 0;
  for (const [value, count] of [...tally(pairable(units).flat())].sort(([a], [b]) => a - b)) {
    ranks.set(value, below + count / 2);
    below += count;
  }
  const ranked = pairable(units).map((unit) => unit.map((value) => ranks.get(value) as number));
  return alpha(ranked, (values) => {
    const mean = sum(values) / values.length;
    return values.length * sum(values.map((value) => square(value - mean)));
  });
}

/** `spread` is in proportion to the summed distance between every two of some values. */
function alpha<Value>(units: readonly Unit<Value>[], spread: (values: Unit<Value>) => number): number | null {
  const all = units.flat() as Value[];
  if (new Set(all).size < 2) return null;
  const observed = sum(units.map((unit) => spread(unit) / (unit.length - 1)));
  return 1 - observed / (spread(all) / (all.length - 1));
}

const pairable = <Value>(units: readonly Unit<Value>[]): Unit<Value>[] =>
  units.filter(({ length }) => length > 1);
const square = (value: number): number => value * value;
const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

function tally<Value>(values: Unit<Value>): Map<Value, number> {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

const name = z.string().trim().normalize().min(1, "is empty");
/** How people and statistics programs write a gap. */
const GAP = /^(?:|[-–—.*?]|#?n\/?a|nan|null|none)$/i;
/** Three digits after a comma could be a thousand. */
const NUMBER = /^[+-]?\d+(?:\.\d+|,\d\d?)?(?:e[+-]?\d\d?)?$/i;
const ratingSchema = z.object({
  record: name,
  reviewer: name,
  score: z
    .string()
    .trim()
    .refine((text) => GAP.test(text) || NUMBER.test(text), "must be a number, or blank for a gap"),
});

/** From a CSV file with the columns record, reviewer and score. */
export async function agreementIn(path: string): Promise<Agreement> {
  const records = new Map<string, Map<string, number>>();
  for (const { record, reviewer, score } of parseSheet(
    await readBytes(path, 20 * MEGABYTE),
    ratingSchema,
    path,
  )) {
    if (GAP.test(score)) continue;
    const [scores, value] = [
      records.get(record) ?? new Map<string, number>(),
      Number(score.replace(",", ".")),
    ];
    if ((scores.get(reviewer) ?? value) !== value)
      throw new UserError(`${path}: ${reviewer} gives ${record} two different scores. Keep one.`);
    records.set(record, scores.set(reviewer, value));
  }
  const units = pairable([...records.values()].map((scores) => [...scores.values()]));
  if (units.length === 0) throw new UserError(`${path}: no record has scores from two reviewers.`);
  return { nominal: nominalAlpha(units), ordinal: ordinalAlpha(units) };
}
