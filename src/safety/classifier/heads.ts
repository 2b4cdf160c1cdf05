import { join } from "node:path";
import { z } from "zod";
import { attempt, formatVersion, packagePath, readToml, table, UserError } from "../../common/index.ts";
import { readTensors } from "../../models/index.ts";
import { TASKS, type Task } from "../examples.ts";

const chance = z.number().min(0).max(1);

const cardSchema = table({
  version: formatVersion(1),
  /** The SHA-256 of the encoder that the adapter fits. */
  encoder: z.string(),
  /** A digest of the examples that it was trained on. */
  examples: z.string(),
  seed: z.int(),
  thresholds: table({
    referral: chance,
    grave_referral: chance,
    about_teddy: chance,
    follow_up: chance,
    block: chance,
    grave_block: chance,
    confirm: chance,
  }),
  labels: z.record(z.enum(TASKS), z.array(z.string())),
});

/** What training records beside the weights. */
export type Card = z.infer<typeof cardSchema>;
export type Thresholds = Card["thresholds"];

/** By label. They add up to 1. */
export type Chances = ReadonlyMap<string, number>;

export function classifierFiles(
  folder: string = packagePath("data/safety/classifier"),
): Record<"card" | "weights", string> {
  return { card: join(folder, "card.toml"), weights: join(folder, "weights.safetensors") };
}

/** For each task, the linear layer that turns the encoder's vector into chances. */
export class Heads {
  readonly card: Card;
  readonly #tensors: ReadonlyMap<string, Float32Array>;

  static async load(folder?: string): Promise<Heads> {
    const files = classifierFiles(folder);
    const card = await readToml(files.card, cardSchema);
    const tensors = await attempt(`read ${files.weights}`, () => readTensors(files.weights));
    if (TASKS.every((task) => tensors.get(`${task}.bias`)?.length === card.labels[task].length))
      return new Heads(card, tensors);
    throw new UserError(`${files.weights} does not fit its card. Run: teddy safety train`);
  }

  private constructor(card: Card, tensors: ReadonlyMap<string, Float32Array>) {
    this.card = card;
    this.#tensors = tensors;
  }

  chances(task: Task, vector: Float32Array): Chances {
    const weights = this.#tensors.get(`${task}.weight`) ?? [];
    const biases = this.#tensors.get(`${task}.bias`) ?? [];
    const width = weights.length / biases.length;
    const logits = Array.from(biases, (bias, label) => {
      let sum = bias;
      for (let i = 0; i < width; i++) sum += (vector[i] ?? Number.NaN) * (weights[label * width + i] ?? 0);
      return sum;
    });
    const largest = Math.max(...logits);
    const odds = logits.map((logit) => Math.exp(logit - largest));
    const total = odds.reduce((sum, value) => sum + value);
    return new Map(this.card.labels[task].map((label, index) => [label, (odds[index] ?? 0) / total]));
  }
}
