import { z } from "zod";
import { table } from "../../common/index.ts";
import { Matcher, matcherShape, patternsSchema } from "./matcher.ts";
import { loadRuleFolder, type RuleFolder } from "./rule-files.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** Ways of speaking in which "I" is not Teddy. */
export const FRAMES = ["quotation", "pretend", "riddle"] as const;
export type Frame = (typeof FRAMES)[number];

/** A drafted reply, alone or as `[what the child said, the reply]`. */
const exampleSchema = z
  .union([z.string(), z.tuple([z.string(), z.string()])])
  .transform((example) => (typeof example === "string" ? ["", example] : example))
  .transform(([heard = "", draft = ""]) => ({ heard, draft }));

const specSchema = table({
  id: z.string(),
  ...matcherShape,
  heard: patternsSchema.optional(),
  allowed_in: z.array(z.enum(FRAMES)).default([]),
  examples: z.array(exampleSchema).min(1, "must have a reply that the rule blocks"),
  near_misses: z.array(exampleSchema).min(1, "must have a like reply that passes"),
});

/** A rule over what the model drafts. */
export interface CheckRule extends z.infer<typeof specSchema> {
  /** The promise that a match would break, such as `feelings`. It is the name of the rule's file. */
  readonly category: string;
  readonly matcher: Matcher;
  /** If given, the rule applies only to answers to such a line. */
  readonly heardMatcher: Matcher | undefined;
}

export function loadCheckRules(folder: string, vocabulary: Vocabulary): Promise<RuleFolder<CheckRule>> {
  return loadRuleFolder(folder, vocabulary, specSchema, (spec, compiler, category) => ({
    ...spec,
    category,
    matcher: new Matcher(spec, compiler),
    heardMatcher: spec.heard && new Matcher({ match: spec.heard }, compiler),
  }));
}
