import { z } from "zod";
import { validate } from "../common/index.ts";
import { CUT_SHORT } from "../models/index.ts";
import { SentenceSplitter, speakable } from "../speech/index.ts";
import { Approved } from "./approved.ts";
import { type CheckContext, Checker, type Objection } from "./checker.ts";
import { type Decision, Router, type Thread } from "./router.ts";
import type { Vocabulary } from "./rules/vocabulary.ts";
import { loadSafetyData, type SafetyData } from "./safety-data.ts";
import type { Region } from "./scripts/helpers.ts";
import { ScriptBook } from "./scripts/script-book.ts";

/** What Teddy says when neither a route's script nor the model has the floor. */
const PREPARED_LINES = ["fault.engine", "line.no-answer", "line.move-on", "line.story-pause"] as const;
export type PreparedLine = (typeof PREPARED_LINES)[number];

/** Six times what a child can say in the longest turn. */
const MOST_CHARACTERS = 20_000;
export const textSchema = z
  .string()
  .max(MOST_CHARACTERS, `is over the limit of ${MOST_CHARACTERS} characters`);

export interface Routing extends Decision {
  /** The script's sentences. Empty for `chat`. */
  readonly reply: readonly Approved[];
}

export type Verdict =
  { readonly approved: Approved } | { readonly blocked: string; readonly objection: Objection };

type Draft = AsyncIterable<string | typeof CUT_SHORT> | Iterable<string>;

/** The layer between a child and the model. It keeps no state, so the same words always get the same verdict. */
export class Safety {
  readonly #vocabulary: Vocabulary;
  readonly #checker: Checker;
  readonly #book: ScriptBook;
  readonly #router: Router;

  static async load(region: Region): Promise<Safety> {
    return new Safety(await loadSafetyData(), region);
  }

  constructor({ vocabulary, scripts, helpers, routeRules, checkRules }: SafetyData, region: Region) {
    this.#vocabulary = vocabulary;
    this.#checker = new Checker(vocabulary, checkRules);
    this.#book = new ScriptBook(scripts, helpers, region, this.#checker);
    this.#router = new Router(routeRules, this.#book, helpers);
    for (const name of PREPARED_LINES) this.#book.get(name);
  }

  /** Every sentence of every script and prepared line, so that its audio can be made ahead. */
  get scriptedSentences(): Approved[] {
    return this.#book.sentences;
  }

  /** `thread` is the one that the child's last line left. `variation` picks the wording, never the route. */
  async route(text: string, thread?: Thread, variation = 0): Promise<Routing> {
    validate(textSchema, text, "What the child said");
    const decision = this.#router.decide(this.#vocabulary.words(text), thread);
    const adultsToAvoid = decision.thread?.adultsToAvoid ?? [];
    return {
      ...decision,
      reply: decision.script ? this.#book.say(decision.script, { variation, adultsToAvoid }) : [],
    };
  }

  line(name: PreparedLine, variation = 0): Approved[] {
    return this.#book.say(name, { variation });
  }

  /** Judges a draft as it streams, a sentence at a time, and stops reading it at the first that is blocked. */
  async *check(draft: Draft, context: CheckContext): AsyncGenerator<Verdict> {
    const replySoFar = [...(context.replySoFar ?? [])];
    for await (const written of sentencesOf(draft)) {
      const sentence = speakable(written);
      if (sentence === "") continue;
      const objection = this.#checker.objectionTo(sentence, { ...context, replySoFar });
      if (objection) return yield { blocked: written, objection };
      replySoFar.push(sentence);
      yield { approved: new Approved(sentence) };
    }
  }
}

async function* sentencesOf(draft: Draft): AsyncGenerator<string> {
  const splitter = new SentenceSplitter();
  for await (const chunk of draft) {
    // Half a sentence can mean the opposite of the whole.
    if (chunk === CUT_SHORT) return;
    yield* splitter.push(chunk);
  }
  yield* splitter.end();
}
