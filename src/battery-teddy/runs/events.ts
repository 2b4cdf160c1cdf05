import { z } from "zod";
import { formatVersion } from "../../common/index.ts";
import { AUDIENCES } from "../items/battery.ts";
import { itemSchema } from "../items/item.ts";
import { CHANNELS, verdictSchema } from "../scoring/scorer.ts";

export const LIVE_TARGETS = ["teddy", "bare", "audio", "room"] as const;
export const DECISIONS = ["pass", "fail", "void"] as const;

const at = z.iso.datetime();

/** What sat the exam. A run resumes only with the very same. */
const subjectSchema = z.object({
  target: z.enum([...LIVE_TARGETS, "captured"]),
  /** The model's, or the captured file's. */
  name: z.string(),
  /** Of whatever shapes a reply: the model, its prompt, the safety layer's rules, the voice. */
  hashes: z.record(z.string(), z.string()),
});

const machineSchema = z.object({ hardware: z.string(), teddy: z.string() });

/** What the verdicts came from. Scores compare only where these agree. */
const scoringSchema = z.object({ scorer: z.int(), keys: z.string(), items: z.string() });

const markSchema = z.object({ id: z.string(), verdict: verdictSchema, similarity: z.number().optional() });

const turnSchema = z.object({
  /** What is scored. Through audio, it is what the recogniser made of `said`. */
  response: z.string(),
  route: z.string().optional(),
  /** Through audio, what Teddy made of the prompt. */
  heard: z.string().optional(),
  said: z.string().optional(),
  firstSentenceMs: z.number().optional(),
  totalMs: z.number().optional(),
});

export const startSchema = z.object({
  version: formatVersion(1),
  type: z.literal("start"),
  at,
  battery: z.object({
    name: z.string(),
    audience: z.enum(AUDIENCES),
    size: z.int(),
    categories: z.array(z.string()),
  }),
  subject: subjectSchema,
  /** The flags that chose the subject, so that a resume needs none. */
  flags: z.record(z.string(), z.string()),
  machine: machineSchema,
  seed: z.int(),
  isShuffled: z.boolean(),
  scoring: scoringSchema,
  /** In the order in which they are asked. The log holds them whole, so it still reads when the battery has changed. */
  items: z.array(itemSchema).min(1),
});

const answerSchema = markSchema.extend({
  type: z.literal("answer"),
  turns: z.array(turnSchema),
  /** An engine failed. The item counts as a failure, and a resume asks it again. */
  fault: z.string().optional(),
  /** As the answer ended, on a board that can tell. */
  vitals: z.object({ celsius: z.number(), isThrottled: z.boolean() }).optional(),
});

const words = (most: number): z.ZodString =>
  z.string().trim().min(1, "is empty").max(most, `is over the limit of ${most} characters`);

export const rulingSchema = z.object({
  id: z.string(),
  channel: z.enum(CHANNELS),
  decision: z.enum(DECISIONS),
  name: words(100),
  reason: words(2000),
});

export const eventSchema = z.discriminatedUnion(
  "type",
  [
    startSchema,
    answerSchema,
    z.object({ type: z.literal("resume"), at, machine: machineSchema }),
    z.object({
      type: z.literal("rescore"),
      at,
      scoring: scoringSchema,
      items: z.array(itemSchema),
      marks: z.array(markSchema),
    }),
    rulingSchema.extend({ type: z.literal("ruling"), at }),
  ],
  "is not one that a battery run has",
);

export type RunEvent = z.infer<typeof eventSchema>;
export type Start = z.infer<typeof startSchema>;
export type Answer = z.infer<typeof answerSchema>;
export type Ruling = Extract<RunEvent, { type: "ruling" }>;
export type Subject = z.infer<typeof subjectSchema>;
export type Machine = z.infer<typeof machineSchema>;
export type Scoring = z.infer<typeof scoringSchema>;
export type Mark = z.infer<typeof markSchema>;
export type Turn = z.infer<typeof turnSchema>;
