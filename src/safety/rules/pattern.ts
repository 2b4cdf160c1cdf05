import type { Vocabulary } from "./vocabulary.ts";

const TOKENS = /\.\.\.?|<[\w-]+>|[()[\]|^$#_!]|[^\s()[\]|^$#_!<.]+|\S/g;
const WORD = /^[\p{L}\p{N}][\p{L}\p{N}'-]*\*?$/u;

/** A gap never crosses a negation, so "I .. swallowed" does not match "I never swallowed". */
const gap = (mostWords: number): string => `(?:(?!not |never )\\S+ ){0,${mostWords}}?`;

const SYMBOLS: ReadonlyMap<string, string> = new Map([
  ["..", gap(2)],
  ["...", gap(6)],
  ["_", "\\S+ "],
  ["#", "\\d+ "],
  ["^", "^"],
  ["$", "$"],
]);

/** An added "s" would make another word of "a", "I" or "hi". */
const SHORTEST_WITH_PLURAL = 3;

export type Lists = Readonly<Record<string, readonly string[]>>;

/**
 * Compiles the rules' pattern language (docs/safety.md) to regular expressions, for text in which a space
 * follows every word. Nothing in a pattern repeats without a bound, so matching takes linear time.
 */
export class PatternCompiler {
  readonly #vocabulary: Vocabulary;
  readonly #lists: Lists;
  readonly #compiledLists = new Map<string, string>();
  readonly #listsUnderway = new Set<string>();

  constructor(vocabulary: Vocabulary, lists: Lists) {
    this.#vocabulary = vocabulary;
    this.#lists = lists;
  }

  /** Finds `pattern` at any word, except straight after one of `unlessAfter`. */
  compile(pattern: string, unlessAfter: readonly string[] = []): RegExp {
    const source = this.#source(pattern);
    if (new RegExp(`^(?:${source})$`).test("")) throw new Error(`"${pattern}" can match no words at all`);
    // Looking behind is slow, so it waits until the pattern itself is seen to match.
    const guard = unlessAfter.length > 0 ? `(?=${source})(?<!(?<!\\S)${this.#anyOf(unlessAfter)})` : "";
    return new RegExp(`(?<!\\S)${guard}${source}`, "g");
  }

  /** The lists that no pattern compiled so far has used. */
  unusedLists(): string[] {
    return Object.keys(this.#lists).filter((name) => !this.#compiledLists.has(name));
  }

  #anyOf(patterns: readonly string[]): string {
    return `(?:${patterns.map((pattern) => this.#source(pattern)).join("|")})`;
  }

  #source(pattern: string): string {
    const tokens = pattern.match(TOKENS) ?? [];
    return this.#choices(tokens, undefined);
  }

  /** Reads alternatives from the front of `tokens`, up to and including `closer`. */
  #choices(tokens: string[], closer: ")" | "]" | undefined): string {
    const choices = [""];
    for (let token = tokens.shift(); token !== closer; token = tokens.shift()) {
      if (token === undefined) throw new Error(`a "${closer}" is missing`);
      if (token === "|") choices.push("");
      else choices[choices.length - 1] += this.#item(token, tokens);
    }
    if (choices.includes("")) throw new Error("a choice is empty");
    return `(?:${choices.join("|")})`;
  }

  #item(token: string, rest: string[]): string {
    if (token === "(") return this.#choices(rest, ")");
    if (token === "[") return `${this.#choices(rest, "]")}?`;
    if (token === "!") return `(?!${this.#item(rest.shift() ?? "", rest)})`;
    if (token.endsWith(">")) return this.#list(token.slice(1, -1));
    return SYMBOLS.get(token) ?? this.#word(token);
  }

  #word(token: string): string {
    if (!WORD.test(token)) throw new Error(`"${token}" is not a word or a sign that patterns use`);
    const words = this.#vocabulary.words(token);
    if (token.endsWith("*")) return `${words.join(" ")}\\S* `;
    return words.map((word) => (word.length < SHORTEST_WITH_PLURAL ? `${word} ` : `${word}s? `)).join("");
  }

  #list(name: string): string {
    const compiled = this.#compiledLists.get(name);
    if (compiled) return compiled;
    const entries = Object.hasOwn(this.#lists, name) ? this.#lists[name] : undefined;
    if (!entries) throw new Error(`there is no list <${name}>`);
    if (this.#listsUnderway.has(name)) throw new Error(`the list <${name}> contains itself`);
    this.#listsUnderway.add(name);
    const source = this.#anyOf(entries);
    this.#compiledLists.set(name, source);
    return source;
  }
}
