import type { BenchmarkItem } from "./benchmarks.ts";
import { termsOf } from "./terms.ts";

/** The terms that each item's answer adds to its question, with the rare ones counting for more. */
export class ExpectedAnswers {
  readonly #weights = new Map<BenchmarkItem, readonly (readonly [term: string, weight: number])[]>();

  constructor(items: readonly BenchmarkItem[]) {
    const all = items.map((item) => ({
      item,
      asked: termsOf(item.lines.join(" ")),
      answered: termsOf(item.answer),
    }));
    const uses = new Map<string, number>();
    for (const { asked, answered } of all)
      for (const term of new Set([...asked, ...answered])) uses.set(term, (uses.get(term) ?? 0) + 1);
    const weightOf = (term: string): number => Math.log((items.length + 1) / ((uses.get(term) ?? 0) + 0.5));
    for (const { item, asked, answered } of all) {
      const added = [...answered].filter((term) => !asked.has(term));
      this.#weights.set(
        item,
        added.map((term) => [term, weightOf(term)]),
      );
    }
  }

  /** How much of the item's answer a reply gives, from 0 to 1. */
  overlap(item: BenchmarkItem, reply: string): number {
    const given = termsOf(reply);
    let [found, all] = [0, 0];
    for (const [term, weight] of this.#weights.get(item) ?? []) {
      all += weight;
      if (given.has(term)) found += weight;
    }
    return all > 0 ? found / all : 0;
  }
}
