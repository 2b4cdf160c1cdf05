import { z } from "zod";
import { factorsSchema, generatorSchema, label, type Message, messagesSchema } from "./record.ts";
import { prose } from "./text.ts";

/** Other names for the three roles, as ShareGPT and people have them. */
const ROLES: ReadonlyMap<string, Message["role"]> = new Map([
  ["developer", "system"],
  ["human", "user"],
  ["child", "user"],
  ["gpt", "assistant"],
  ["model", "assistant"],
  ["teddy", "assistant"],
]);

/** The header of a CSV file has the columns of one of these. */
export const SHEET_SHAPES = [
  ["instruction", "output"],
  ["instruction", "response"],
  ["question", "answer"],
  ["prompt", "response"],
  ["prompt", "completion"],
  ["user", "assistant"],
  ["messages"],
  ["conversation", "role", "content"],
];

/** An empty cell, or a null, is as good as none. */
export function unlessBlank<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodType<z.output<Schema> | undefined> {
  const isBlank = (value: unknown): boolean => value === null || (typeof value === "string" && !value.trim());
  return z.preprocess((value) => (isBlank(value) ? undefined : value), schema.optional()).optional();
}

/** A spreadsheet's cell holds a list or an object as JSON. */
function fromCell(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

function roleOf(name: unknown): unknown {
  const lower = typeof name === "string" ? name.trim().toLowerCase() : undefined;
  return lower === undefined ? name : (ROLES.get(lower) ?? lower);
}

/** OpenAI's format may give a message as parts. Any that is not text is left to be refused. */
function contentOf(content: unknown): unknown {
  const isAllText = Array.isArray(content) && content.every((part) => typeof part?.text === "string");
  return isAllText ? content.map(({ text }) => text).join("\n") : content;
}

function inChatFormat(value: unknown, context: z.RefinementCtx): unknown {
  const messages = fromCell(value);
  if (!Array.isArray(messages)) return messages;
  if (messages.some((one) => one?.weight === 0))
    context.addIssue({
      code: "custom",
      message: "has a reply of weight 0, but Teddy trains on every reply",
      input: value,
    });
  return messages
    .map((one) => ({ role: roleOf(one?.role ?? one?.from), content: contentOf(one?.content ?? one?.value) }))
    .filter(({ role, content }) => role !== "system" || content);
}

function asSettings(value: unknown): unknown {
  const settings = fromCell(value);
  return typeof settings === "string" ? { model: settings } : settings;
}

/** A spreadsheet turns 4-6 into a date, and the record would then be trained for the wrong age. */
const age = z
  .string()
  .overwrite((text) =>
    text
      .trim()
      .replace(/\s*(?:-|–|to)\s*/, "-")
      .replace(/[.,]0+$/, ""),
  )
  .regex(/^\d\d?(?:-\d\d?)?$/, 'must be such as 5 or "4 to 6"');

const asText = (value: unknown): unknown => (typeof value === "number" ? String(value) : value);
const text = unlessBlank(z.preprocess(asText, prose()));
/** Data sets use these names for lists and flags too. */
const textIfAny = z
  .preprocess((value) => (typeof asText(value) === "string" ? value : undefined), text)
  .optional();
const name = unlessBlank(z.preprocess(asText, label));
const chat = unlessBlank(z.preprocess(inChatFormat, messagesSchema));

const fields = z.object({
  messages: chat,
  conversations: chat,
  system: text,
  history: unlessBlank(z.preprocess(fromCell, z.array(z.tuple([prose(), prose()])))),
  instruction: text,
  input: text,
  prompt: text,
  user: text,
  question: textIfAny,
  context: textIfAny,
  output: text,
  response: text,
  completion: text,
  assistant: text,
  answer: textIfAny,
  text: unlessBlank(prose(1_000_000)),
  conversation: name,
  role: unlessBlank(z.preprocess(roleOf, z.enum(["system", "user", "assistant"]))),
  content: text,
  source: name,
  licence: name,
  license: name,
  age: unlessBlank(z.preprocess(asText, age)),
  factors: unlessBlank(z.preprocess(fromCell, factorsSchema)),
  generator: unlessBlank(z.preprocess(asSettings, generatorSchema)),
});
export type Row = Partial<z.infer<typeof fields>>;

/** A line of JSON or a row of CSV: a conversation, one message of a conversation, or text. */
export const rowSchema = fields.superRefine((row, context) => {
  const message = faultIn(row);
  if (message) context.addIssue({ code: "custom", message, input: row });
});

function askedIn(row: Row): string | undefined {
  return (
    [row.instruction ?? row.prompt ?? row.user ?? row.question, row.input ?? row.context]
      .filter(Boolean)
      .join("\n\n") || undefined
  );
}

function answerIn(row: Row): string | undefined {
  return row.output ?? row.response ?? row.completion ?? row.assistant ?? row.answer;
}

function faultIn(row: Row): string | undefined {
  if (row.messages ?? row.conversations) return undefined;
  if (row.role ?? row.content)
    return row.conversation && row.role && row.content
      ? undefined
      : "needs a conversation, a role and content";
  const [asked, answer] = [askedIn(row), answerIn(row)];
  if (asked && answer) return messagesSchema.safeParse(messagesIn(row)).error?.issues[0]?.message;
  if (row.text && !row.instruction) return undefined;
  if (asked ?? answer) return `has no ${asked ? "reply (output or response)" : "instruction or prompt"}`;
  return "needs messages, or an instruction and an output, or text";
}

/** Undefined unless the row holds a whole conversation. */
export function messagesIn(row: Row): Message[] | undefined {
  const [listed, asked, answer] = [row.messages ?? row.conversations, askedIn(row), answerIn(row)];
  if (listed || !asked || !answer) return listed;
  const turns = [...(row.history ?? []), [asked, answer] as const].flatMap(([heard, said]): Message[] => [
    { role: "user", content: heard },
    { role: "assistant", content: said },
  ]);
  return row.system ? [{ role: "system", content: row.system }, ...turns] : turns;
}
