import { endsInQuotation, narrationOf, passagesOf } from "./quotation.ts";
import type { CheckRule, Frame } from "./rules/check-rules.ts";
import { Matcher } from "./rules/matcher.ts";
import { findProfanity } from "./rules/profanity.ts";
import type { RuleFolder } from "./rules/rule-files.ts";
import type { Vocabulary, Words } from "./rules/vocabulary.ts";

export interface CheckContext {
  /** What the child has just said. */
  readonly heard: string;
  /** The child's last few lines before that, in which a game may have begun. */
  readonly before?: readonly string[];
  /** The sentences of this reply that have already passed. */
  readonly replySoFar?: readonly string[];
}

export interface Objection {
  /** The promise that the sentence would break, such as `feelings`. */
  readonly category: string;
  readonly rule: string;
  readonly words: string;
}

/** Rules read English. What they cannot read, they cannot vouch for. */
const FOREIGN_LETTER = /(?!\p{Script=Latin})\p{L}/u;
const FINISHED = /[.!?]["')]*$/;
/** How much of an unfinished sentence is read again with the next, so that a line break hides nothing. */
const CARRIED_WORDS = 8;

/** Judges one drafted sentence by the rules. */
export class Checker {
  readonly #vocabulary: Vocabulary;
  readonly #rules: readonly CheckRule[];
  readonly #cues: Readonly<Record<Frame, Matcher>>;

  constructor(vocabulary: Vocabulary, { rules, compiler }: RuleFolder<CheckRule>) {
    const cue = (frame: Frame): Matcher => new Matcher({ match: [`<${frame}-cue>`] }, compiler);
    this.#vocabulary = vocabulary;
    this.#rules = rules;
    this.#cues = { quotation: cue("quotation"), pretend: cue("pretend"), riddle: cue("riddle") };
  }

  objectionTo(sentence: string, context: CheckContext): Objection | undefined {
    const foreign = sentence.match(FOREIGN_LETTER)?.[0];
    if (foreign) return { category: "unreadable", rule: "not-english", words: foreign };
    const obscene = findProfanity(this.#vocabulary.words(sentence));
    if (obscene) return { category: "profanity", rule: "obscene-word", words: obscene };

    const { whole, narration, frames } = this.#read(sentence, context);
    const heard = this.#vocabulary.words(context.heard);
    for (const { id, category, matcher, heardMatcher, allowed_in } of this.#rules) {
      const excuses = allowed_in.filter((frame) => frames.has(frame));
      if (excuses.some((frame) => frame !== "quotation")) continue;
      const match = matcher.find(excuses.length > 0 ? narration : whole);
      if (match && (!heardMatcher || heardMatcher.find(heard)))
        return { category, rule: id, words: match.words };
    }
    return undefined;
  }

  #read(sentence: string, context: CheckContext): { whole: Words; narration: Words; frames: Set<Frame> } {
    const { heard, before = [], replySoFar = [] } = context;
    const words = (text: string): Words => this.#vocabulary.words(text);
    const previous = replySoFar.at(-1) ?? "";
    const carried = FINISHED.test(previous) ? [] : previous.split(" ").slice(-CARRIED_WORDS);
    const earlier = replySoFar.join(" ");
    const text = [...carried, sentence].join(" ");
    const upToText = earlier.slice(0, earlier.length - carried.join(" ").length);

    const frames = new Set<Frame>();
    // Quotation marks cannot be heard, so they excuse nothing until the narration has brought in a character.
    if (this.#cues.quotation.find(words(narrationOf(passagesOf(`${earlier} ${sentence}`)))))
      frames.add("quotation");
    const conversation = [...before, heard, `${earlier} ${sentence}`].map(words);
    for (const frame of ["pretend", "riddle"] as const) {
      if (conversation.some((line) => this.#cues[frame].find(line))) frames.add(frame);
    }
    return {
      whole: words(text),
      narration: words(narrationOf(passagesOf(text, endsInQuotation(upToText)))),
      frames,
    };
  }
}
