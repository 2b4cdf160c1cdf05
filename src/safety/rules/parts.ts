import type { Words } from "./vocabulary.ts";

/** A piece of a pattern. None repeats without a bound, so a search takes time in proportion to the line. */
export interface Part {
  /** The words that it can start with, if they are known. Most searches end at this set. */
  readonly starters?: ReadonlySet<string> | undefined;
  /** Each place at which a match that starts at `at` can end, the preferred one first. */
  endsFrom(words: Words, at: number): readonly number[];
}

const NOWHERE: readonly number[] = [];

export function oneOf(forms: readonly string[]): Part {
  const starters = new Set(forms);
  return { ...wordThat((word) => starters.has(word)), starters };
}

export function wordThat(fits: (word: string) => boolean): Part {
  return {
    endsFrom(words, at) {
      const word = words[at];
      return word !== undefined && fits(word) ? [at + 1] : NOWHERE;
    },
  };
}

/** Takes no words, and matches where `holds`. */
export function placeWhere(holds: (words: Words, at: number) => boolean): Part {
  return { endsFrom: (words, at) => (holds(words, at) ? [at] : NOWHERE) };
}

export function optional(part: Part): Part {
  return { endsFrom: (words, at) => [...part.endsFrom(words, at), at] };
}

/** It never crosses a negation, so "I .. swallowed" does not match "I never swallowed". */
export function gap(mostWords: number): Part {
  return {
    endsFrom(words, at) {
      const ends = [at];
      for (const word of words.slice(at, at + mostWords)) {
        if (word === "not" || word === "never") break;
        ends.push(at + ends.length);
      }
      return ends;
    },
  };
}

export function sequence(parts: readonly Part[]): Part {
  if (parts.length === 1 && parts[0]) return parts[0];
  return {
    starters: parts[0]?.starters,
    endsFrom(words, at) {
      let ends: readonly number[] = [at];
      for (const part of parts) {
        if (ends.length === 0) break;
        ends = allEnds(ends, (from) => part.endsFrom(words, from));
      }
      return ends;
    },
  };
}

export function choice(parts: readonly Part[]): Part {
  if (parts.length === 1 && parts[0]) return parts[0];
  const unindexed = parts.filter(({ starters }) => !starters);
  const byStarter = new Map<string, Part[]>();
  for (const part of parts) {
    for (const word of part.starters ?? [])
      byStarter.set(word, [...(byStarter.get(word) ?? unindexed), part]);
  }
  return {
    starters: unindexed.length === 0 ? new Set(byStarter.keys()) : undefined,
    endsFrom: (words, at) =>
      allEnds(byStarter.get(words[at] ?? "") ?? unindexed, (part) => part.endsFrom(words, at)),
  };
}

function allEnds<T>(ways: readonly T[], endsOf: (way: T) => readonly number[]): readonly number[] {
  let all = NOWHERE;
  for (const way of ways) {
    const ends = endsOf(way);
    if (ends.length > 0) all = all.length === 0 ? ends : [...new Set([...all, ...ends])];
  }
  return all;
}
