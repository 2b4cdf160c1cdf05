import { z } from "zod";
import { formatVersion, readToml, table } from "../../common/index.ts";
import { patternsSchema } from "../rules/matcher.ts";

export const REGIONS = ["none", "US", "UK", "CA", "AU", "EU"] as const;
export type Region = (typeof REGIONS)[number];

const numbersSchema = table({
  emergency: z.string(),
  child_helpline: z.string(),
  crisis_helpline: z.string(),
});

const helpersSchema = table({
  version: formatVersion(1),
  last_resort: z.string(),
  adult: z.array(table({ say: z.string(), unless_named: patternsSchema })),
  region: z.record(z.enum(REGIONS), numbersSchema),
});

/** Whom a script can send a child to: adults, and each region's phone lines. */
export type Helpers = z.infer<typeof helpersSchema>;

export function loadHelpers(path: string): Promise<Helpers> {
  return readToml(path, helpersSchema);
}
