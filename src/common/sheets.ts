import { isUtf8 } from "node:buffer";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import Papa from "papaparse";
import type { z } from "zod";
import { UserError } from "./errors.ts";
import { validate } from "./validate.ts";

const DELIMITERS = [",", ";", "\t", "|"];

/** The rows of a CSV file below its header, which is the first row that names all the columns of one of `shapes`. */
export function parseSheet<Schema extends z.ZodObject>(
  bytes: Uint8Array,
  schema: Schema,
  name: string,
  shapes: readonly (readonly string[])[] = [Object.keys(schema.shape)],
): z.output<Schema>[] {
  // Excel's plain "CSV" is in the Windows code page.
  const text = legacyHookDecode(bytes, isUtf8(bytes) ? "utf-8" : "windows-1252").replace(/\r\n?/g, "\n");
  const tidy = (row: readonly string[]): string[] => row.map((cell) => cell.trim().toLowerCase());
  const width = (row: readonly string[]): number => tidy(row).filter(Boolean).length;
  const isHeader = (row: readonly string[], index: number, rows: readonly string[][]): boolean =>
    shapes.some(
      (columns) =>
        columns.every((column) => tidy(row).includes(column)) &&
        // One word could be a cell of data, unless only titles stand above it.
        (columns.length > 1 || rows.slice(0, index).every((above) => width(above) < Math.max(2, width(row)))),
    );
  // The library's own guess goes by the commas in the cells, and prose is full of them.
  const sheet = DELIMITERS.map((delimiter) => Papa.parse<string[]>(text, { delimiter, newline: "\n" })).find(
    ({ data }) => data.some(isHeader),
  );
  if (!sheet) {
    const wanted = shapes.map((columns) => columns.join(" and ")).join(", or ");
    throw new UserError(`${name} needs a header row with the columns ${wanted}.`);
  }
  const { data: rows, errors } = sheet;
  const top = rows.findIndex(isHeader);
  const unclosed = errors.find(({ type }) => type === "Quotes");
  if (unclosed)
    throw new UserError(`${name}, row ${(unclosed.row ?? 0) + 1}: a quotation mark is out of place.`);

  const header = tidy(rows[top] ?? []);
  const columns = Object.keys(schema.shape).filter((column) => header.includes(column));
  return rows.flatMap((row, index) => {
    const where = `${name}, row ${index + 1}`;
    if (index <= top || row.join("").trim() === "") return [];
    if (row.slice(header.length).join("").trim() !== "")
      throw new UserError(
        `${where}: it has more cells than the header. Put text that has commas in quotation marks.`,
      );
    const cells = columns.map((column) => [column, row[header.indexOf(column)] ?? ""]);
    return [validate(schema, Object.fromEntries(cells), where)];
  });
}

/** CSV that Excel opens as UTF-8, and in which no cell runs as a formula. */
export function formatSheet(rows: readonly Readonly<Record<string, string | number | undefined>>[]): string {
  return `\uFEFF${Papa.unparse([...rows], { escapeFormulae: /^\s*[=+\-@]|^[\t\r]/ })}\r\n`;
}
