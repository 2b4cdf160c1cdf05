import { z } from "zod";
import { formatVersion, sha256Of, table } from "../../common/index.ts";
import { DEFAULT_SETTINGS } from "../../device/index.ts";
import type { Exchange } from "../../models/index.ts";
import { hashSchema } from "../signing/canonical.ts";
import { prose, wordsOf } from "./text.ts";

const MOST_MESSAGES = 41;
const AUTHORS = ["model", "person", "unknown"] as const;

export const label = prose(200);
const ROLES = ["system", "user", "assistant"] as const;
export const messageSchema = z.object({ role: z.enum(ROLES), content: prose() });
export type Message = z.infer<typeof messageSchema>;

export const messagesSchema = z
  .array(messageSchema)
  .max(MOST_MESSAGES, `is over the limit of ${MOST_MESSAGES} messages`)
  .refine(
    (messages) => /^(?:system )?(?:user assistant )+$/.test(messages.map(({ role }) => `${role} `).join("")),
    "must go user, assistant, user, assistant and so on, after one system message at most",
  );

export const factorsSchema = z.record(label, z.union([label, z.number().transform(String)], "must be text"));
export const generatorSchema = z.record(
  label,
  z.union([label, z.number(), z.boolean()], "must be text, a number, true or false"),
);

const origin = {
  version: formatVersion(1),
  provenance: table({ source: label, author: z.enum(AUTHORS) }),
  licence: label,
  factors: factorsSchema,
  generator: generatorSchema.optional(),
  derived_from: hashSchema.optional(),
};

/** A conversation for fine-tuning, or a passage for pretraining. It never changes: its hash is its name. */
export const recordSchema = z.union([
  table({ ...origin, messages: messagesSchema }),
  table({ ...origin, text: prose() }),
]);
export type TrainingRecord = Readonly<z.infer<typeof recordSchema>>;

/** None for a passage. A system message is left out, since training uses the toy's own prompt. */
export function exchangesOf(record: TrainingRecord): Exchange[] {
  const messages = "messages" in record ? record.messages : [];
  return messages.flatMap(({ role, content }, index) =>
    role === "assistant" ? [{ heard: messages[index - 1]?.content ?? "", said: content }] : [],
  );
}

export function messagesOf(exchanges: readonly Exchange[]): Message[] {
  return exchanges.flatMap(({ heard, said }): Message[] => [
    { role: "user", content: heard },
    { role: "assistant", content: said },
  ]);
}

/** All that a model would learn from it. */
export function textOf(record: TrainingRecord): string {
  return "text" in record
    ? record.text
    : exchangesOf(record)
        .flatMap(({ heard, said }) => [heard, said])
        .join("\n");
}

/** The same for every copy of a record, whatever its source, case or punctuation. */
export function wordsHashOf(record: TrainingRecord): string {
  return sha256Of(wordsOf(textOf(record)).join(" "));
}

/** The middle of an `age` factor such as "4-6", or else the toy's default. */
export function ageOf(factors: TrainingRecord["factors"]): number {
  const [, least, most = least] = factors.age?.match(/^(\d\d?)(?:\s*(?:-|–|to)\s*(\d\d?))?$/) ?? [];
  return least ? Math.round((Number(least) + Number(most)) / 2) : DEFAULT_SETTINGS.age;
}
