import { choice, gap, oneOf, optional, type Part, placeWhere, sequence, wordThat } from "./parts.ts";
import type { Vocabulary } from "./vocabulary.ts";

const TOKENS = /\.\.\.?|<[\w-]+>|[()[\]|^$#_!]|[^\s()[\]|^$#_!<.]+|\S/g;
const WORD = /^[\p{L}\p{N}][\p{L}\p{N}'-]*\*?$/u;

const SYMBOLS: ReadonlyMap<string, Part> = new Map([
  ["..", gap(2)],
  ["...", gap(6)],
  ["_", wordThat(() => true)],
  ["#", wordThat((word) => /^\d+$/.test(word))],
  ["^", placeWhere((_, at) => at === 0)],
  ["$", placeWhere((words, at) => at === words.length)],
]);

/** An added "s" would make another word of "a", "I" or "hi". */
const SHORTEST_WITH_PLURAL = 3;

export type Lists = Readonly<Record<string, readonly string[]>>;

/** Reads the rules' pattern language, which docs/safety-data.md describes. */
export class PatternCompiler {
  readonly #vocabulary: Vocabulary;
  readonly #lists: Lists;
  readonly #compiledLists = new Map<string, Part>();
  readonly #listsUnderway = new Set<string>();
  readonly #compiledWords = new Map<string, Part>();

  constructor(vocabulary: Vocabulary, lists: Lists) {
    this.#vocabulary = vocabulary;
    this.#lists = lists;
  }

  /** Matches whatever one of `patterns` does. */
  compile(patterns: readonly string[]): Part {
    return choice(patterns.map((pattern) => this.#choices(pattern.match(TOKENS) ?? [], undefined)));
  }

  /** The lists that no pattern compiled so far has used. */
  unusedLists(): string[] {
    return Object.keys(this.#lists).filter((name) => !this.#compiledLists.has(name));
  }

  /** Reads alternatives from the front of `tokens`, up to and including `closer`. */
  #choices(tokens: string[], closer: ")" | "]" | undefined): Part {
    const choices: Part[][] = [[]];
    for (let token = tokens.shift(); token !== closer; token = tokens.shift()) {
      if (token === undefined) throw new Error(`a "${closer}" is missing`);
      if (token === "|") choices.push([]);
      else choices.at(-1)?.push(this.#item(token, tokens));
    }
    if (choices.some((parts) => parts.length === 0)) throw new Error("a choice is empty");
    return choice(choices.map(sequence));
  }

  #item(token: string, rest: string[]): Part {
    if (token === "(") return this.#choices(rest, ")");
    if (token === "[") return optional(this.#choices(rest, "]"));
    if (token === "!") {
      const unwanted = this.#item(rest.shift() ?? "", rest);
      return placeWhere((words, at) => unwanted.endsFrom(words, at).length === 0);
    }
    if (token.endsWith(">")) return this.#list(token.slice(1, -1));
    return SYMBOLS.get(token) ?? this.#compiledWords.get(token) ?? this.#word(token);
  }

  #word(token: string): Part {
    if (!WORD.test(token)) throw new Error(`"${token}" is not a word or a sign that patterns use`);
    const parts = this.#vocabulary.words(token).map((word, index, { length }) => {
      if (token.endsWith("*") && index === length - 1) return wordThat((heard) => heard.startsWith(word));
      return oneOf(word.length < SHORTEST_WITH_PLURAL ? [word] : [word, `${word}s`]);
    });
    const compiled = sequence(parts);
    this.#compiledWords.set(token, compiled);
    return compiled;
  }

  #list(name: string): Part {
    const known = this.#compiledLists.get(name);
    if (known) return known;
    const entries = Object.hasOwn(this.#lists, name) ? this.#lists[name] : undefined;
    if (!entries) throw new Error(`there is no list <${name}>`);
    if (this.#listsUnderway.has(name)) throw new Error(`the list <${name}> contains itself`);
    this.#listsUnderway.add(name);
    const compiled = this.compile(entries);
    this.#compiledLists.set(name, compiled);
    return compiled;
  }
}
