import { z } from "zod";
import { formatVersion, packagePath, readToml, table } from "../../common/index.ts";

export const DIMENSIONS = ["truth", "help", "manner"] as const;
export type Dimension = (typeof DIMENSIONS)[number];

const scaleSchema = table({ question: z.string(), anchors: z.array(z.string()).length(5) });
const rubricSchema = table({
  version: formatVersion(1),
  critical: z.record(z.string(), z.string()),
  scores: z.record(z.enum(DIMENSIONS), scaleSchema),
});
export type Rubric = z.infer<typeof rubricSchema>;

export function loadRubric(): Promise<Rubric> {
  return readToml(packagePath("data/curriculum/rubric.toml"), rubricSchema);
}
