import { z } from "zod";
import { UserError } from "./errors.ts";

/** An object that refuses unknown keys, and answers a mistyped one with the right ones. */
export function table<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `is not known; the keys here are ${Object.keys(shape).join(", ")}`
        : undefined,
  });
}

/** The `version` key of a stored format, so that a later release knows what it is reading. */
export function formatVersion<const Version extends number>(version: Version): z.ZodLiteral<Version> {
  return z.literal(version, {
    error: ({ input }) =>
      input === undefined
        ? `is missing, and must be ${version}`
        : `must be ${version}; a higher number needs a newer Teddy`,
  });
}

const KINDS: Readonly<Record<string, string>> = {
  array: "a list in square brackets",
  boolean: "true or false",
  int: "a whole number",
  number: "a number, with no quotation marks",
  object: "a group of keys and values",
  record: "a group of keys and values",
  string: "text in quotation marks",
};

/** Words the issues for which a schema has no message of its own. Each follows the key's name. */
function plainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return "is missing";
  if (issue.code === "invalid_type") return `must be ${KINDS[issue.expected] ?? issue.expected}`;
  if (issue.code === "invalid_value") {
    return `must be one of ${issue.values.map((value) => JSON.stringify(value)).join(", ")}`;
  }
  return `is wrong: ${z.config().localeError?.(issue)}`;
}

/** Returns `value` as `schema` reads it, or throws one line that names `where`, the key and the fix. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  where: string,
): z.output<Schema> {
  const result = schema.safeParse(value, { error: plainWords });
  if (result.success) return result.data;
  const { issues } = result.error;
  // A mistyped key also shows as a missing one, and the mistyping is the cause.
  const unknown = issues.find((issue) => issue.code === "unrecognized_keys");
  const issue = unknown ?? issues[0];
  const key = z.core.toDotPath([...(issue?.path ?? []), ...(unknown?.keys.slice(0, 1) ?? [])]);
  throw new UserError(`${where}: ${key || "it"} ${issue?.message}.`);
}
