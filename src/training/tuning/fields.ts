import { z } from "zod";
import { choice } from "../../device/index.ts";

/** One setting of a recipe. The file's schema and the workbench's form are both made from these. */
export interface Field<Value = unknown> {
  readonly about: string;
  readonly kind: "text" | "number" | "boolean";
  readonly schema: z.ZodType<Value>;
  readonly choices?: readonly string[];
}

const text = (about: string): Field<string> => ({ about, kind: "text", schema: z.string().trim() });
const flag = (about: string): Field<boolean> => ({
  about,
  kind: "boolean",
  schema: z.boolean(),
  choices: ["true", "false"],
});
const whole = (about: string, least: number, most: number): Field<number> => ({
  about,
  kind: "number",
  schema: amountFrom(least, most, "a whole number").int(),
});

const amount = (about: string, least: number, most: number): Field<number> => ({
  about,
  kind: "number",
  schema: amountFrom(least, most, "a number"),
});

function amountFrom(least: number, most: number, what: string): z.ZodNumber {
  return z.number(`must be ${what} from ${least} to ${most}`).min(least).max(most);
}

function oneOf<const Choices extends readonly string[]>(
  about: string,
  choices: Choices,
): Field<Choices[number]> {
  return { about, kind: "text", schema: choice(choices), choices };
}

const learningRate = amount(
  "How far each step moves the model. Too high spoils it, and too low teaches nothing.",
  1e-8,
  0.01,
);

export const FIELDS = {
  model: {
    base: { ...text("The model to start from."), schema: z.string().trim().toLowerCase() },
    quantization: oneOf("How finely the result's weights are stored. Q4_0 is half the size, and quicker.", [
      "Q4_0",
      "Q8_0",
    ]),
    seed: whole("The same seed gives the same model on the same machine.", 0, 2 ** 31 - 1),
  },
  curriculum: {
    folder: text("A release from teddy curriculum promote. All of it trains. By default, your latest."),
    trust: text("The public key of whoever signed it. By default, your own."),
    practice: flag("Whether to accept a release that only models or tests have reviewed."),
  },
  lora: {
    rank: whole("The size of the adapter, the small part that is trained. Larger can learn more.", 1, 256),
    alpha: whole("How strongly the adapter counts. Usually twice the rank.", 1, 512),
    dropout: amount("The share of its inputs hidden in each step, against learning by rote.", 0, 0.9),
    modules: oneOf("Which of the model's layers are adapted.", ["attention", "all"]),
  },
  steps: {
    batch: whole("How many examples each step learns from.", 1, 1024),
    length: whole("The most tokens in an example, with Teddy's prompt.", 64, 2048),
    schedule: oneOf("How the learning rate falls through a stage.", [
      "cosine",
      "linear",
      "constant_with_warmup",
    ]),
    warmup: amount("The share of a stage in which the learning rate first rises.", 0, 0.5),
  },
  pretraining: {
    epochs: whole(
      "How many times to read the release's plain text, if it has any. 0 leaves the stage out.",
      0,
      100,
    ),
    learning_rate: learningRate,
  },
  fine_tuning: {
    epochs: whole("How many times to read the release's conversations.", 1, 100),
    learning_rate: learningRate,
  },
  preference: {
    method: oneOf("How to learn from a better and a worse reply.", ["orpo", "simpo", "kto"]),
    epochs: whole(
      "How many times to read the release's pairs, if it has any. 0 leaves the stage out.",
      0,
      100,
    ),
    learning_rate: learningRate,
  },
  exam: {
    sample: whole("How many of the battery's items to ask, in each of four runs.", 1, 1_000_000),
    category: text("Only this category of the battery. By default, all."),
    settings: text("A settings file, for the child's age and the region. By default, a new toy's."),
  },
  machine: {
    device: oneOf("What to train on. With auto, an NVIDIA GPU if there is one.", ["auto", "gpu", "cpu"]),
    gpus: whole("With two, the model is split, and the one that drives no display takes more.", 1, 2),
    four_bit: flag(
      "Whether to hold the base model in 4-bit NF4 (QLoRA). By default, on a GPU for a large model.",
    ),
    micro_batch: whole("How many examples are in memory at once. Lower it if memory runs out.", 1, 1024),
    save_every: whole("How many steps lie between checkpoints. A stop loses at most so many.", 1, 100_000),
    accelerate: text("A config file from accelerate config, to train on several machines."),
  },
} as const;

type Fields = typeof FIELDS;
export type Section = keyof Fields;

/** A recipe with every blank filled in. */
export type Settings = {
  readonly [Name in Section]: {
    readonly [Key in keyof Fields[Name]]: Fields[Name][Key] extends Field<infer Value> ? Value : never;
  };
};

/** A recipe as it is written, without its blanks. */
export type Written = { readonly [Name in Section]?: Partial<Settings[Name]> };

export interface PlacedField extends Field {
  readonly section: Section;
  readonly key: string;
}

export const ALL_FIELDS: readonly PlacedField[] = Object.entries(FIELDS).flatMap(([section, fields]) =>
  Object.entries<Field>(fields).map(([key, field]) => ({ ...field, section: section as Section, key })),
);

export function valueIn(recipe: Written, { section, key }: PlacedField): unknown {
  return (recipe[section] as Record<string, unknown> | undefined)?.[key];
}
