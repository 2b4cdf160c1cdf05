import { join } from "node:path";
import { z } from "zod";
import { formatVersion, readToml, table, UserError } from "../../common/index.ts";
import { KINDS, type Kind, REQUIREMENTS } from "./kinds.ts";

export interface Script {
  /** Kind and topic, such as `hazard.fire`. */
  readonly name: string;
  /** In the order in which they are spoken. */
  readonly parts: readonly Part[];
}

export interface Part {
  readonly name: string;
  /** They take turns. */
  readonly wordings: readonly string[];
}

export async function loadScripts(folder: string): Promise<Script[]> {
  const kinds = Object.entries(KINDS).map(([name, kind]) =>
    loadKind(join(folder, `${name}.toml`), name, kind),
  );
  return (await Promise.all(kinds)).flat();
}

async function loadKind(path: string, kind: string, { parts }: Kind): Promise<Script[]> {
  const partsSchema = table(Object.fromEntries(parts.map((part) => [part, wordingsSchema(part).optional()])));
  const { shared, script } = await readToml(
    path,
    table({
      version: formatVersion(1),
      shared: partsSchema.default({}),
      script: z.record(z.string(), partsSchema),
    }),
  );
  return Object.entries(script).map(([topic, own]) => ({
    name: `${kind}.${topic}`,
    parts: parts.map((part) => {
      const wordings = own[part] ?? shared[part];
      if (wordings) return { name: part, wordings };
      throw new UserError(`${path}: script.${topic} has no ${part}. Give it one, or put one under [shared].`);
    }),
  }));
}

function wordingsSchema(part: string): z.ZodType<string[]> {
  const { says, meaning } = REQUIREMENTS[part] ?? { says: /\w/, meaning: "have words in it" };
  // Word processors curl apostrophes.
  const wording = z
    .string()
    .overwrite((text) => text.trim().replaceAll("’", "'"))
    .regex(says, `must ${meaning}`);
  return z.array(wording).min(1, "must have at least one wording");
}
