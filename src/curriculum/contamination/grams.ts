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

/** A run that more texts than this share is their template, and says nothing of any one. */
const MOST_HOLDERS = 10;
const FEWEST_GRAMS = 4;

interface Holder<Value> {
  readonly value: Value;
  readonly needed: number;
}

/** Finds the texts of which another holds a share of the n-grams, wherever in it they stand. */
export class GramIndex<Value> {
  readonly #holders = new Map<string, Holder<Value>[]>();

  /** With a `share` of 0, one n-gram is enough. */
  constructor(values: readonly Value[], gramsOf: (value: Value) => Iterable<string>, share: number) {
    const uses = new Map<string, number>();
    for (const value of values) for (const gram of gramsOf(value)) uses.set(gram, (uses.get(gram) ?? 0) + 1);
    for (const value of values) {
      const all = [...gramsOf(value)];
      const own = all.filter((gram) => (uses.get(gram) as number) <= MOST_HOLDERS);
      // Where nearly all is template, the little that is left would match too much.
      const holder = { value, needed: share * Math.max(own.length, Math.min(all.length, FEWEST_GRAMS)) };
      for (const gram of own) this.#holders.set(gram, [...(this.#holders.get(gram) ?? []), holder]);
    }
  }

  within(grams: Iterable<string>): Value[] {
    const counts = new Map<Holder<Value>, number>();
    for (const gram of new Set(grams))
      for (const holder of this.#holders.get(gram) ?? []) counts.set(holder, (counts.get(holder) ?? 0) + 1);
    return [...counts].filter(([{ needed }, count]) => count >= needed).map(([{ value }]) => value);
  }
}

/** Who has each wording, without those that are a template's, such as one instruction over many inputs. */
export function ownWordings<Value>(
  values: readonly Value[],
  wordingsOf: (value: Value) => readonly string[],
): Map<string, Value> {
  const holders = new Map<string, Value[]>();
  for (const value of values)
    for (const wording of new Set(wordingsOf(value)))
      holders.set(wording, [...(holders.get(wording) ?? []).slice(0, MOST_HOLDERS), value]);
  // A question that is only repeated has no other wording to be known by.
  const isOwn = (some: readonly Value[]): boolean =>
    some.length <= MOST_HOLDERS || some.some((value) => new Set(wordingsOf(value)).size === 1);
  return new Map(
    [...holders].filter(([, some]) => isOwn(some)).map(([wording, [value]]) => [wording, value as Value]),
  );
}
