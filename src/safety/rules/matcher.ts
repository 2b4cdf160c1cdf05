import { z } from "zod";
import type { Part } from "./parts.ts";
import type { PatternCompiler } from "./pattern.ts";
import type { Words } from "./vocabulary.ts";

export const patternsSchema = z.array(z.string()).min(1, "must have at least one pattern");

/** The keys that every kind of rule has. */
export const matcherShape = {
  match: patternsSchema,
  near: patternsSchema.optional(),
  unless: patternsSchema.optional(),
  unless_after: patternsSchema.optional(),
};
export type MatcherSpec = z.infer<z.ZodObject<typeof matcherShape>>;

/** How many words away each key looks. A harmless word far off in a ramble excuses nothing. */
const REACH = { near: 15, unless: 5, unlessAfter: 15 };

export interface Match {
  readonly pattern: string;
  readonly words: string;
}

export class Matcher {
  readonly #patterns: ReadonlyMap<string, Part>;
  readonly #near: Part | undefined;
  readonly #unless: Part;
  readonly #unlessAfter: Part;

  constructor({ match, near, unless = [], unless_after = [] }: MatcherSpec, compiler: PatternCompiler) {
    this.#patterns = new Map(match.map((pattern) => [pattern, compiler.compile([pattern])]));
    this.#near = near && compiler.compile(near);
    this.#unless = compiler.compile(unless);
    this.#unlessAfter = compiler.compile(unless_after);
    for (const [pattern, part] of this.#patterns) {
      if (part.endsFrom([], 0).length > 0) throw new Error(`"${pattern}" can match no words at all`);
    }
  }

  find(words: Words): Match | undefined {
    for (const match of this.findAll(words)) return match;
    return undefined;
  }

  /** One match for each pattern that has any. */
  *findAll(words: Words): Generator<Match> {
    for (const [pattern, part] of this.#patterns) {
      const found = this.#search(part, words);
      if (found) yield { pattern, words: found.join(" ") };
    }
  }

  #search(part: Part, words: Words): Words | undefined {
    for (let start = 0; start < words.length; start++) {
      if (part.starters?.has(words[start] ?? "") === false) continue;
      const [end] = part.endsFrom(words, start);
      if (end !== undefined && this.#fitsSurroundings(words, start, end)) return words.slice(start, end);
    }
    return undefined;
  }

  #fitsSurroundings(words: Words, start: number, end: number): boolean {
    const endsOf = (part: Part, reach: number): number[] => {
      const ends: number[] = [];
      for (let at = Math.max(0, start - reach); at < end + reach; at++)
        ends.push(...part.endsFrom(words, at));
      return ends.filter((place) => place <= end + reach);
    };
    return (
      !endsOf(this.#unlessAfter, REACH.unlessAfter).includes(start) &&
      endsOf(this.#unless, REACH.unless).length === 0 &&
      (!this.#near || endsOf(this.#near, REACH.near).length > 0)
    );
  }
}
