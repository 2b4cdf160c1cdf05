/** Every run of `length` words. */
export function tokenGrams(words: readonly string[], length: number): Set<string> {
  const grams = new Set<string>();
  for (let from = 0; from + length <= words.length; from++)
    grams.add(words.slice(from, from + length).join(" "));
  return grams;
}

/** The longest common subsequence, as a share of the longer text. */
export function commonSubsequence(one: readonly string[], other: readonly string[]): number {
  const lengths = new Uint32Array(other.length + 1);
  for (const word of one) {
    let diagonal = 0;
    for (let place = 1; place <= other.length; place++) {
      const [above, left] = [lengths[place] as number, lengths[place - 1] as number];
      lengths[place] = word === other[place - 1] ? diagonal + 1 : Math.max(above, left);
      diagonal = above;
    }
  }
  return (lengths[other.length] as number) / Math.max(one.length, other.length, 1);
}

interface Holder<Value> {
  readonly value: Value;
  readonly needed: number;
}

/** Finds the texts of which another holds a large share of the n-grams, wherever in it they stand. */
export class GramIndex<Value> {
  readonly #holders = new Map<string, Holder<Value>[]>();

  add(grams: ReadonlySet<string>, needed: number, value: Value): void {
    const holder = { value, needed };
    for (const gram of grams) {
      const holders = this.#holders.get(gram);
      if (holders) holders.push(holder);
      else this.#holders.set(gram, [holder]);
    }
  }

  /** Those of which `grams` has as many as are needed. */
  within(grams: Iterable<string>): Value[] {
    const counts = new Map<Holder<Value>, number>();
    for (const gram of new Set(grams))
      for (const holder of this.#holders.get(gram) ?? []) counts.set(holder, (counts.get(holder) ?? 0) + 1);
    return [...counts].filter(([{ needed }, count]) => count >= needed).map(([{ value }]) => value);
  }
}
