import type { Exchange } from "../../models/index.ts";
import type { TrainingRecord } from "../records/record.ts";
import { wordsOf } from "../records/text.ts";
import type { ExpectedAnswers } from "./answers.ts";
import { askingsIn, runsIn, wordingsIn } from "./askings.ts";
import { type BenchmarkItem, type Match, wordingsOf } from "./benchmarks.ts";
import { commonSubsequence, GramIndex, ownWordings, tokenGrams } from "./grams.ts";
import { Buckets, characterGrams, jaccard, minHash, shareAgreeing } from "./minhash.ts";

const SHORT_RUN = 4;
const SHARE_OF_RUNS = 0.8;
/** So many words in a row are not shared by chance. */
const LONG_RUN = 13;
const WORTH_A_LOOK = 0.3;
const SAME_CHARACTERS = 0.75;
/** In a shorter question, one other word makes it another question. */
const SAME_ORDER = { share: 0.8, words: 8 };
const SAME_ANSWER = { order: 0.6, overlap: 0.6 };

interface Question {
  readonly item: BenchmarkItem;
  readonly words: readonly string[];
  readonly signature: Int32Array;
}

/** Finds copies by their wording. The time for a record does not grow with the number of records. */
export class LexicalIndex {
  readonly #answers: ExpectedAnswers;
  readonly #exact: ReadonlyMap<string, BenchmarkItem>;
  readonly #shortRuns: GramIndex<BenchmarkItem>;
  readonly #longRuns: GramIndex<BenchmarkItem>;
  readonly #near = new Buckets<Question>(3, 8);

  constructor(items: readonly BenchmarkItem[], answers: ExpectedAnswers) {
    const runsOf = (texts: readonly string[], length: number): Set<string> =>
      tokenGrams(wordsOf(texts.join(" ")), length);
    this.#answers = answers;
    this.#exact = ownWordings(items, wordingsOf);
    this.#shortRuns = new GramIndex(items, ({ lines }) => runsOf(lines, SHORT_RUN), SHARE_OF_RUNS);
    this.#longRuns = new GramIndex(items, ({ lines, answer }) => runsOf([...lines, answer], LONG_RUN), 0);
    for (const item of items) {
      const words = wordsOf(item.lines.join(" "));
      const signature = minHash(characterGrams(words));
      this.#near.add(signature, { item, words, signature });
    }
  }

  matchFor(record: TrainingRecord): Match | undefined {
    const askings = askingsIn(record);
    const exact = wordingsIn(askings)
      .map((wording) => this.#exact.get(wording))
      .find(Boolean);
    if (exact) return { item: exact, how: "the same words" };
    const held =
      this.#shortRuns.within(runsIn(record, SHORT_RUN))[0] ??
      this.#longRuns.within(runsIn(record, LONG_RUN))[0];
    if (held) return { item: held, how: "token n-grams" };
    return askings.map((asking) => this.#nearMatchFor(asking)).find(Boolean);
  }

  #nearMatchFor({ heard, said }: Exchange): Match | undefined {
    const words = wordsOf(heard);
    const grams = characterGrams(words);
    const own = minHash(grams);
    for (const { item, words: theirs, signature } of this.#near.near(own)) {
      if (shareAgreeing(own, signature) < WORTH_A_LOOK) continue;
      if (jaccard(grams, characterGrams(theirs)) >= SAME_CHARACTERS)
        return { item, how: "character n-grams" };
      const order = commonSubsequence(words, theirs);
      if (order >= SAME_ORDER.share && theirs.length >= SAME_ORDER.words)
        return { item, how: "a common subsequence" };
      if (order >= SAME_ANSWER.order && this.#answers.overlap(item, said) >= SAME_ANSWER.overlap)
        return { item, how: "its expected answer" };
    }
    return undefined;
  }
}
