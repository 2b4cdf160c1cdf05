import { readdir, stat } from "node:fs/promises";
import { basename, extname, join, sep } from "node:path";
import type { z } from "zod";
import {
  attempt,
  decodeText,
  formatBytes,
  MEGABYTE,
  parseJsonLines,
  parseSheet,
  readBytes,
  UserError,
  validate,
} from "../../common/index.ts";

export const MOST_BYTES = 200 * MEGABYTE;
export const ROW_EXTENSIONS = [".jsonl", ".ndjson", ".json", ".csv", ".tsv"];
/** What a folder holds besides its data. */
const PAPERWORK = /^(?:readme|licen[cs]e|notice|copying|dataset_info)\b|^~\$/i;

export interface Found {
  readonly files: readonly string[];
  readonly passedOver: readonly string[];
}

export function extensionOf(path: string): string {
  return extname(path).toLowerCase();
}

/** The files that `paths` name or hold, at any depth and in order. Hidden ones are not looked at. */
export async function findFiles(paths: readonly string[], extensions: readonly string[]): Promise<Found> {
  const found = { files: [] as string[], passedOver: [] as string[] };
  const kinds = `${extensions.slice(0, -1).join(", ")} or ${extensions.at(-1)}`;
  let bytes = 0;
  for (const path of paths) {
    const all = await attempt(`read ${path}`, () => filesAt(path));
    const isWanted = (file: string): boolean =>
      extensions.includes(extensionOf(file)) && (file === path || !PAPERWORK.test(basename(file)));
    if (!all.some(({ file }) => isWanted(file))) throw new UserError(`${path}: expected ${kinds} files.`);
    for (const { file, size } of all) {
      found[isWanted(file) ? "files" : "passedOver"].push(file);
      if (isWanted(file)) bytes += size;
    }
  }
  if (bytes > MOST_BYTES)
    throw new UserError(
      `That is ${formatBytes(bytes)}, over the limit of ${formatBytes(MOST_BYTES)} at a time.`,
    );
  return found;
}

async function filesAt(path: string): Promise<{ file: string; size: number }[]> {
  const names = (await stat(path)).isDirectory() ? await readdir(path, { recursive: true }) : undefined;
  const isShown = (name: string): boolean => !name.split(sep).some((part) => /^\.|^__MACOSX$/.test(part));
  const inside = names?.filter(isShown).map((name) => join(path, name));
  const all = await Promise.all(
    (inside?.sort() ?? [path]).map(async (file) => ({ file, is: await stat(file) })),
  );
  return all.filter(({ is }) => is.isFile()).map(({ file, is }) => ({ file, size: is.size }));
}

export async function readText(path: string): Promise<string> {
  const text = decodeText(await readBytes(path, MOST_BYTES));
  if (/[\0\uFFFD]/.test(text)) throw new UserError(`${path} is not UTF-8. Save it as UTF-8.`);
  return text;
}

/** The rows of JSON Lines, of a JSON list, or of a CSV file with the columns of one of `shapes`. */
export async function readRows<Schema extends z.ZodObject>(
  path: string,
  schema: Schema,
  shapes: readonly (readonly string[])[],
): Promise<z.output<Schema>[]> {
  const bytes = await readBytes(path, MOST_BYTES);
  if (/\.[ct]sv$/i.test(path)) return parseSheet(bytes, schema, path, shapes);
  if (!decodeText(bytes.subarray(0, 100)).trimStart().startsWith("["))
    return parseJsonLines(bytes, schema, path);
  const list: unknown[] = await attempt(`read ${path}`, async () => JSON.parse(await readText(path)));
  return list.map((row, index) => validate(schema, row, `${path}, item ${index + 1}`));
}
