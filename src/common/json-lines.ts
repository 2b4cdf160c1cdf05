import type { z } from "zod";
import { UserError } from "./errors.ts";
import { decodeText } from "./files.ts";
import { validate } from "./validate.ts";

/** Every record in `bytes`, or an error that names the first bad line and never quotes it. */
export function parseJsonLines<Schema extends z.ZodType>(
  bytes: Uint8Array,
  schema: Schema,
  name: string,
): z.output<Schema>[] {
  return decodeText(bytes)
    .split(/\r\n|\r|\n/)
    .flatMap((line, index) => {
      const where = `${name}, line ${index + 1}`;
      return line.trim() === "" ? [] : [validate(schema, parseLine(line, where), where)];
    });
}

function parseLine(line: string, where: string): unknown {
  if (line.includes("\uFFFD")) throw new UserError(`${where}: it is not UTF-8. Save it as UTF-8.`);
  try {
    return JSON.parse(line);
  } catch {
    throw new UserError(`${where}: it is not JSON. Give one whole JSON object on each line.`);
  }
}
