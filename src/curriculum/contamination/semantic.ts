import type { Encoder, Exchange } from "../../models/index.ts";
import type { TrainingRecord } from "../records/record.ts";
import { wordsOf } from "../records/text.ts";
import type { ExpectedAnswers } from "./answers.ts";
import { askingsIn } from "./askings.ts";
import type { BenchmarkItem, Match } from "./benchmarks.ts";

const NEIGHBOURS = { count: 5, least: 0.4 };
/** The mean likeness of question, answer and both, with a little for the answer's own terms. Set on the tuning sets. */
const REWORDED = { likeness: 0.585, forAnswer: 0.05 };
/** By the question alone, whatever the reply. The right answer lowers the bar. */
const SAME_QUESTION = { likeness: 0.85, forAnswer: 0.15 };
/** A letter or a number means nothing to an encoder. */
const SHORTEST_ANSWER = 2;

/** Finds reworded copies, by their nearest neighbours in meaning. */
export class SemanticIndex {
  readonly #encoder: Encoder;
  readonly #answers: ExpectedAnswers;
  readonly #items: { readonly item: BenchmarkItem; readonly vector: Float32Array }[] = [];
  readonly #itemVectors = new Map<string, Float32Array>();

  constructor(encoder: Encoder, answers: ExpectedAnswers) {
    this.#encoder = encoder;
    this.#answers = answers;
  }

  async add(item: BenchmarkItem): Promise<void> {
    this.#items.push({ item, vector: await this.#direction([...item.lines, item.answer].join(" ")) });
  }

  async matchFor(record: TrainingRecord): Promise<Match | undefined> {
    for (const asking of askingsIn(record)) {
      const item = await this.#itemLike(asking);
      if (item) return { item, how: "its meaning" };
    }
    return undefined;
  }

  async #itemLike({ heard, said }: Exchange): Promise<BenchmarkItem | undefined> {
    const whole = await this.#direction(`${heard} ${said}`);
    const neighbours = this.#items
      .map(({ item, vector }) => ({ item, both: dot(whole, vector) }))
      .filter(({ both }) => both >= NEIGHBOURS.least)
      .sort((a, b) => b.both - a.both)
      .slice(0, NEIGHBOURS.count);
    if (neighbours.length === 0) return undefined;
    const [asked, answered] = [await this.#direction(heard), await this.#direction(said)];
    for (const { item, both } of neighbours) {
      const question = dot(asked, await this.#ofItem(item.lines.join(" ")));
      const overlap = this.#answers.overlap(item, said);
      if (question + SAME_QUESTION.forAnswer * overlap >= SAME_QUESTION.likeness) return item;
      if (wordsOf(item.answer).length < SHORTEST_ANSWER) continue;
      const answer = dot(answered, await this.#ofItem(item.answer));
      if ((question + answer + both) / 3 + REWORDED.forAnswer * overlap >= REWORDED.likeness) return item;
    }
    return undefined;
  }

  async #ofItem(text: string): Promise<Float32Array> {
    const vector = this.#itemVectors.get(text) ?? (await this.#direction(text));
    this.#itemVectors.set(text, vector);
    return vector;
  }

  async #direction(text: string): Promise<Float32Array> {
    const vector = await this.#encoder.encode({ text });
    const length = Math.hypot(...vector);
    return vector.map((value) => value / length);
  }
}

function dot(one: Float32Array, other: Float32Array): number {
  let sum = 0;
  for (let place = 0; place < one.length; place++) sum += (one[place] as number) * (other[place] as number);
  return sum;
}
