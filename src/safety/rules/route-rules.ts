import { z } from "zod";
import { table } from "../../common/index.ts";
import { Matcher, matcherShape } from "./matcher.ts";
import { loadRuleFolder, type RuleFolder } from "./rule-files.ts";
import type { Vocabulary } from "./vocabulary.ts";

const specSchema = table({
  id: z.string(),
  script: z.string(),
  ...matcherShape,
  /** The rule routes nothing itself. It only names its hazard, when the line gets a script of one of these kinds. */
  only_beside: z.array(z.string()).optional(),
  examples: z.array(z.string()).min(1, "must have a line that the rule catches"),
  near_misses: z.array(z.string()).min(1, "must have a like line that the rule leaves alone"),
});

/** A rule over what a child says. It names the script that answers. */
export interface RouteRule extends z.infer<typeof specSchema> {
  readonly matcher: Matcher;
}

export function loadRouteRules(
  folder: string,
  vocabulary: Vocabulary,
  isScript: (name: string) => boolean,
): Promise<RuleFolder<RouteRule>> {
  return loadRuleFolder(folder, vocabulary, specSchema, (spec, compiler) => {
    if (!isScript(spec.script)) throw new Error(`there is no script called ${spec.script}`);
    return { ...spec, matcher: new Matcher(spec, compiler) };
  });
}
