import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../common/index.ts";
import { hashOf, type Release, type Sequence, sequencesOf, shortHash } from "../../curriculum/index.ts";
import type { ChatTokenizer } from "../../models/index.ts";
import type { Settings } from "./fields.ts";

export const TRAINING_STAGES = ["pretraining", "fine_tuning", "preference"] as const;
export type TrainingStage = (typeof TRAINING_STAGES)[number];

/** PyTorch's label for a token that carries no loss. It shifts the labels itself. */
const NO_LOSS = -100;

type Material = Pick<Release, "records" | "pairs">;

/** All of a release trains, so a stage runs if there is anything for it. */
export function stagesFor({ records, pairs }: Material, settings: Settings): TrainingStage[] {
  const hasMaterial = {
    pretraining: records.some((record) => "text" in record),
    fine_tuning: records.some((record) => "messages" in record),
    preference: pairs.length > 0,
  };
  return TRAINING_STAGES.filter((stage) => hasMaterial[stage] && settings[stage].epochs > 0);
}

/** The rows of a stage's data set, in TRL's formats, laid out by the toy's own template, prompt and tokenizer. */
export function examplesFor(
  stage: TrainingStage,
  material: Material,
  tokenizer: ChatTokenizer,
  length: number,
): object[] {
  const { records, pairs } = material;
  if (stage === "pretraining")
    return records.flatMap((record) => ("text" in record ? windowsOf(record.text, tokenizer, length) : []));
  if (stage === "preference") return preferencesOf(pairs, tokenizer, length);
  const sequences = records.flatMap((record) => sequencesOf(record, tokenizer));
  requireRoom(sequences, length);
  return sequences.map(({ tokens, mask }) => ({
    input_ids: tokens,
    labels: tokens.map((token, index) => (mask[index] ? token : NO_LOSS)),
  }));
}

/** Each window starts with the last token of the one before, so that every token but the first is predicted. */
function windowsOf(text: string, tokenizer: ChatTokenizer, length: number): object[] {
  const tokens = tokenizer.tokenize(text);
  const windows = [];
  for (let from = 0; from < tokens.length - 1; from += length - 1)
    windows.push(tokens.slice(from, from + length));
  return windows.map((window) => ({ input_ids: window, labels: window }));
}

/** TRL's preference trainers take text, and add the end of the turn themselves. */
function preferencesOf(pairs: Material["pairs"], tokenizer: ChatTokenizer, length: number): object[] {
  const { spell, tokenize } = tokenizer;
  const laidOut = pairs.map(({ prompt, chosen, rejected, original }) => {
    const [better, worse] = [chosen, rejected].map((reply) =>
      sequencesOf({ ...original, messages: [...prompt, ...reply] }, tokenizer).at(-1),
    ) as [Sequence, Sequence];
    if (
      [better, worse].some(
        ({ tokens }) => !isDeepStrictEqual(tokenize(spell(tokens), "with controls"), tokens),
      )
    )
      throw new UserError(
        `${shortHash(hashOf(original))} spells one of the model's control tokens. Purge it, and promote again.`,
      );
    return { better, worse };
  });
  requireRoom(laidOut.flatMap(Object.values), length);
  return laidOut.map(({ better, worse }) => {
    const start = better.mask.indexOf(1);
    const replyIn = ({ tokens }: Sequence): string => spell(tokens.slice(start, -1));
    return {
      prompt: spell(better.tokens.slice(0, start)),
      chosen: replyIn(better),
      rejected: replyIn(worse),
    };
  });
}

/** A reply that was cut off would teach the model to stop in mid-sentence, or never to stop. */
function requireRoom(sequences: readonly Sequence[], length: number): void {
  const longest = sequences.reduce((most, { tokens }) => Math.max(most, tokens.length), 0);
  if (longest > length)
    throw new UserError(
      `An example has ${longest} tokens, and a reply is never cut short. Raise steps.length to that.`,
    );
}
