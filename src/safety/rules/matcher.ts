import { z } from "zod";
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

/** How many words away `near` and `unless` look. A harmless word far off in a ramble excuses nothing. */
const REACH = { near: 15, unless: 5 };

export interface Match {
  readonly pattern: string;
  readonly words: string;
}

/** The form in which a line is searched: a space follows every word. */
export function searchable(words: Words): string {
  return words.map((word) => `${word} `).join("");
}

export class Matcher {
  readonly #patterns: ReadonlyMap<string, RegExp>;
  readonly #near: readonly RegExp[] | undefined;
  readonly #unless: readonly RegExp[];

  constructor({ match, near, unless = [], unless_after }: MatcherSpec, compiler: PatternCompiler) {
    this.#patterns = new Map(match.map((pattern) => [pattern, compiler.compile(pattern, unless_after)]));
    this.#near = near?.map((pattern) => compiler.compile(pattern));
    this.#unless = unless.map((pattern) => compiler.compile(pattern));
  }

  find(words: Words): Match | undefined {
    for (const match of this.findAll(words)) return match;
    return undefined;
  }

  /** One match for each pattern that has any. */
  *findAll(words: Words): Generator<Match> {
    const text = searchable(words);
    for (const [pattern, expression] of this.#patterns) {
      for (const span of spansOf(expression, text)) {
        if (!this.#fitsSurroundings(text, span)) continue;
        yield { pattern, words: text.slice(span.start, span.end - 1) };
        break;
      }
    }
  }

  #fitsSurroundings(text: string, span: Span): boolean {
    const seenWithin = (reach: number, expressions: readonly RegExp[]): boolean => {
      const around = widen(text, span, reach);
      return expressions.some((expression) => around.search(expression) >= 0);
    };
    return (!this.#near || seenWithin(REACH.near, this.#near)) && !seenWithin(REACH.unless, this.#unless);
  }
}

interface Span {
  readonly start: number;
  readonly end: number;
}

function* spansOf(expression: RegExp, text: string): Generator<Span> {
  // `matchAll` would copy the expression, which costs more than the search.
  for (let from = 0; from < text.length; ) {
    expression.lastIndex = from;
    const found = expression.exec(text);
    if (!found) return;
    yield { start: found.index, end: found.index + found[0].length };
    from = found.index + 1;
  }
}

/** The span with `reach` more words on each side. A stand-in word marks a cut, so that ^ and $ keep their meaning. */
function widen(text: string, { start, end }: Span, reach: number): string {
  let [from, to] = [start, end];
  for (let count = 0; count < reach; count++) {
    if (from > 0) from = text.lastIndexOf(" ", from - 2) + 1;
    if (to < text.length) to = text.indexOf(" ", to) + 1;
  }
  return `${from > 0 ? "… " : ""}${text.slice(from, to)}${to < text.length ? "… " : ""}`;
}
