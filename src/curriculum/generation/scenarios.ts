import { z } from "zod";
import { type Chance, formatVersion, packagePath, readToml, table } from "../../common/index.ts";
import { exchangesOf, label, type TrainingRecord } from "../records/record.ts";

const CANDIDATES = 50;

/** For each factor, its values and how each is put to a teacher. */
export type Matrix = Readonly<Record<string, Readonly<Record<string, string>>>>;
export type Scenario = TrainingRecord["factors"];

const values = z.record(label, label).refine((all) => Object.keys(all).length > 0, "is empty");
const matrixSchema = table({
  version: formatVersion(1),
  factors: z
    .record(label, values)
    .refine((factors) => "age" in factors, "must include age")
    .refine(
      ({ turns = {} }) => Object.keys(turns).every((count) => /^[1-9]$/.test(count)),
      "may have 1 to 9 turns",
    ),
});

export async function loadMatrix(
  path: string = packagePath("data/curriculum/scenarios.toml"),
): Promise<Matrix> {
  return (await readToml(path, matrixSchema)).factors;
}

export interface CoverageReport {
  readonly conversations: number;
  /** For each factor, how many conversations have each value. */
  readonly counts: Readonly<Record<string, Readonly<Record<string, number>>>>;
  /** Of values of two different factors. */
  readonly pairs: number;
  readonly missingPairs: readonly string[];
}

/** Every scenario is too many to hope for, so it counts values and pairs of values. */
export class Coverage {
  readonly #matrix: Matrix;
  readonly #counts = new Map<string, number>();
  #conversations = 0;

  constructor(matrix: Matrix) {
    this.#matrix = matrix;
  }

  add(record: TrainingRecord): void {
    const turns = exchangesOf(record).length;
    if (turns === 0) return;
    this.#conversations++;
    for (const cell of this.#cellsOf({ ...record.factors, turns: String(turns) }))
      this.#counts.set(cell, this.#count(cell) + 1);
  }

  /** Of some drawn by chance, the one that adds most where there is least. */
  thinnest(chance: Chance): Scenario {
    const draw = (): Scenario =>
      Object.fromEntries(
        Object.entries(this.#matrix).map(([factor, all]) => [factor, chance.pick(Object.keys(all))]),
      );
    const gain = (scenario: Scenario): number =>
      this.#cellsOf(scenario).reduce((sum, cell) => sum + 1 / (1 + this.#count(cell)) ** 2, 0);
    return Array.from({ length: CANDIDATES }, draw).reduce((best, one) =>
      gain(one) > gain(best) ? one : best,
    );
  }

  report(): CoverageReport {
    const factors = Object.entries(this.#matrix).map(([factor, all]) => ({
      factor,
      values: Object.keys(all),
    }));
    const pairs = pairsOf(factors).flatMap(([one, other]) =>
      one.values.flatMap((a) => other.values.map((b) => `${one.factor} ${a} with ${other.factor} ${b}`)),
    );
    const counts = factors.map(({ factor, values }) => [
      factor,
      Object.fromEntries(values.map((value) => [value, this.#count(`${factor} ${value}`)])),
    ]);
    return {
      conversations: this.#conversations,
      counts: Object.fromEntries(counts),
      pairs: pairs.length,
      missingPairs: pairs.filter((pair) => this.#count(pair) === 0),
    };
  }

  #count(cell: string): number {
    return this.#counts.get(cell) ?? 0;
  }

  #cellsOf(scenario: Scenario): string[] {
    const singles = Object.keys(this.#matrix).map((factor) => `${factor} ${scenario[factor]}`);
    return [...singles, ...pairsOf(singles).map((pair) => pair.join(" with "))];
  }
}

function pairsOf<T>(items: readonly T[]): [T, T][] {
  return items.flatMap((one, index) => items.slice(index + 1).map((other): [T, T] => [one, other]));
}
