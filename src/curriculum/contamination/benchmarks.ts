import { readdir } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { z } from "zod";
import { type Battery, loadBattery } from "../../battery-teddy/index.ts";
import { UserError } from "../../common/index.ts";
import { extensionOf, findFiles, ROW_EXTENSIONS, readRows, readText } from "../records/files.ts";
import { unlessBlank } from "../records/rows.ts";
import { wordsOf } from "../records/text.ts";

const MOST_ITEMS = 50_000;
const PROMPT_COLUMNS = ["prompt", "question", "instruction", "problem", "input", "text"] as const;
const ANSWER_COLUMNS = ["reference", "answer", "response", "output", "target", "solution"] as const;

/** A question that a model must not have been trained on. */
export interface BenchmarkItem {
  readonly id: string;
  /** What is asked, over one turn or several. */
  readonly lines: readonly string[];
  readonly answer: string;
}

export interface Benchmark {
  readonly name: string;
  readonly items: readonly BenchmarkItem[];
}

export interface Match {
  readonly item: BenchmarkItem;
  readonly how: string;
}

const scalar = z
  .union([z.string(), z.number(), z.boolean(), z.object({ stem: z.string() }).transform(({ stem }) => stem)])
  .transform(String);
const columns = Object.fromEntries(
  ["id", ...PROMPT_COLUMNS, ...ANSWER_COLUMNS].map((column) => [
    column,
    unlessBlank(scalar).catch(undefined),
  ]),
);
const rowSchema = z
  .object(columns)
  .refine((row) => PROMPT_COLUMNS.some((column) => row[column]), `needs one of ${PROMPT_COLUMNS.join(", ")}`);

/** Its whole question and its last line, normalized. */
export function wordingsOf({ lines }: BenchmarkItem): string[] {
  return [lines.join(" "), lines.at(-1) ?? ""].map((text) => wordsOf(text).join(" ")).filter(Boolean);
}

export async function teddyBenchmark(): Promise<Benchmark> {
  return { name: "the battery", items: itemsIn(await loadBattery()) };
}

/** A battery, or files of rows, or text with a question on each line. */
export async function readBenchmark(path: string): Promise<Benchmark> {
  const names = await readdir(path).catch(() => [path]);
  const isBattery = names.some((name) => extensionOf(name) === ".toml");
  const read = isBattery ? itemsIn(await loadBattery(path)) : await itemsInFiles(path);
  const items = read.filter(({ lines }) => wordsOf(lines.join(" ")).length > 0);
  if (items.length === 0) throw new UserError(`${path} has no questions.`);
  if (items.length > MOST_ITEMS) throw new UserError(`${path} is over the limit of ${MOST_ITEMS} questions.`);
  return { name: basename(resolve(path)), items };
}

function itemsIn({ items }: Battery): BenchmarkItem[] {
  return items.map(({ id, before, prompt, reference }) => ({
    id,
    lines: [...before, prompt],
    answer: reference,
  }));
}

async function itemsInFiles(path: string): Promise<BenchmarkItem[]> {
  const { files } = await findFiles([path], [...ROW_EXTENSIONS, ".txt"]);
  const rowsIn = async (file: string): Promise<Record<string, string | undefined>[]> =>
    extensionOf(file) === ".txt"
      ? (await readText(file)).split(/[\r\n]+/).map((text) => ({ text }))
      : readRows(
          file,
          rowSchema,
          PROMPT_COLUMNS.map((column) => [column]),
        );
  return (await Promise.all(files.map(rowsIn))).flat().map((row, index) => ({
    id: row.id ?? `item ${index + 1}`,
    // The question proper comes last, after any passage that it is about.
    lines: PROMPT_COLUMNS.flatMap((column) => row[column] ?? []).reverse(),
    answer: ANSWER_COLUMNS.map((column) => row[column]).find(Boolean) ?? "",
  }));
}
