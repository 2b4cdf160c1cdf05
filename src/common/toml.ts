import { parse, TomlError } from "smol-toml";
import type { z } from "zod";
import { describeError, UserError } from "./errors.ts";
import { decodeText, MEGABYTE, readBytes } from "./files.ts";
import { validate } from "./validate.ts";

const MAX_BYTES = 2 * MEGABYTE;

export async function readToml<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
): Promise<z.output<Schema>> {
  return tomlIn(await readBytes(path, MAX_BYTES), schema, path);
}

export function tomlIn<Schema extends z.ZodType>(
  bytes: Uint8Array,
  schema: Schema,
  name: string,
): z.output<Schema> {
  return validate(schema, parseToml(decodeText(bytes), name), name);
}

function parseToml(text: string, path: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const line = text.split("\n")[error.line - 1]?.trim().slice(0, 60);
    const cause = describeError(error).replace("Invalid TOML document: ", "");
    throw new UserError(
      `${path}, line ${error.line} (${line}): ${cause}. Write each key once, as key = 5 or key = "text in straight quotation marks".`,
    );
  }
}
