import { createHash } from "node:crypto";
import { UserError } from "../../common/index.ts";
import { personaFor } from "../../device/index.ts";
import { type ChatTokenizer, CONTEXT_TOKENS } from "../../models/index.ts";
import { ageOf, exchangesOf, type TrainingRecord } from "../records/record.ts";
import { canonical, hashOf } from "../signing/canonical.ts";
import { shortHash } from "../store/entries.ts";

/** One reply, after exactly what the toy would have fed the model at that turn. */
export interface Sequence {
  readonly tokens: readonly number[];
  /** 1 for the reply's tokens and the end of its turn, and 0 for all before them. */
  readonly mask: readonly number[];
}

export interface MaskSummary {
  readonly sequences: number;
  readonly tokens: number;
  readonly tokensWithLoss: number;
  /** Of every sequence, in order. */
  readonly digest: string;
}

/** One for each turn. A template may lay a past reply out differently from a new one, so turns cannot share a sequence. */
export function sequencesOf(record: TrainingRecord, tokenizer: ChatTokenizer): Sequence[] {
  const persona = personaFor(ageOf(record.factors));
  const exchanges = exchangesOf(record);
  return exchanges.map(({ heard, said }, turn) => {
    const history = exchanges.slice(0, turn);
    const prompt = tokenizer.forReply(persona, history, heard, "");
    const tokens = [...tokenizer.forReply(persona, history, heard, said), tokenizer.endOfTurn];
    const sequence = { tokens, mask: tokens.map((_, index) => Number(index >= prompt.length)) };
    const fault = faultInMask(sequence, prompt, said, tokenizer);
    if (!fault) return sequence;
    throw new UserError(`Turn ${turn + 1} of ${shortHash(hashOf(record))} cannot be trained on: ${fault}.`);
  });
}

/** Each position predicts the next token, so the mask is shifted by one. What is then learned must be the reply alone. */
export function faultInMask(
  { tokens, mask }: Sequence,
  prompt: readonly number[],
  reply: string,
  { spell, endOfTurn }: Pick<ChatTokenizer, "spell" | "endOfTurn">,
): string | undefined {
  if (tokens.length > CONTEXT_TOKENS)
    return `its ${tokens.length} tokens are over the toy's ${CONTEXT_TOKENS}`;
  if (prompt.some((token, index) => token !== tokens[index]))
    return "its first token merges with the prompt's last";
  const [targets, weights] = [tokens.slice(1), mask.slice(1)];
  if (weights.indexOf(1) !== prompt.length - 1) return "its loss does not start at the prompt's last token";
  const learned = targets.filter((_, position) => weights[position] === 1);
  if (learned.indexOf(endOfTurn) !== learned.length - 1)
    return "its loss does not end with the end of the turn";
  return spell(learned.slice(0, -1)).trim() === reply
    ? undefined
    : "the tokens with loss do not spell the reply";
}

export function summarizeMasks(
  records: readonly TrainingRecord[],
  tokenizer: ChatTokenizer,
  onProgress: (done: number, total: number) => void = () => {},
): MaskSummary {
  const [digest, counts] = [createHash("sha256"), { sequences: 0, tokens: 0, tokensWithLoss: 0 }];
  const faults: { hash: string; message: string }[] = [];
  const trainable = (record: TrainingRecord): Sequence[] => {
    try {
      return sequencesOf(record, tokenizer);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      faults.push({ hash: shortHash(hashOf(record)), message: error.message });
      return [];
    }
  };
  for (const [index, record] of records.entries()) {
    onProgress(index, records.length);
    for (const sequence of trainable(record)) {
      digest.update(canonical(sequence));
      counts.sequences++;
      counts.tokens += sequence.tokens.length;
      counts.tokensWithLoss += sequence.mask.filter(Boolean).length;
    }
  }
  onProgress(records.length, records.length);
  if (faults[0])
    throw new UserError(`${faults[0].message} Purge all such: ${faults.map(({ hash }) => hash).join(" ")}`);
  return { ...counts, digest: digest.digest("hex") };
}
