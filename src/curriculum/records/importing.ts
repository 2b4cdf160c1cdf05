import { basename } from "node:path";
import { packagePath, UserError, validate } from "../../common/index.ts";
import { extensionOf, findFiles, ROW_EXTENSIONS, readRows, readText } from "./files.ts";
import { label, type Message, messagesSchema, type TrainingRecord } from "./record.ts";
import { messagesIn, type Row, rowSchema, SHEET_SHAPES } from "./rows.ts";
import { passagesOf, prose } from "./text.ts";

const MOST_RECORDS = 250_000;
export const IMPORT_EXTENSIONS = [...ROW_EXTENSIONS, ".txt"];

/** For each row that does not give its own. */
export interface Origin {
  readonly source?: string | undefined;
  readonly licence?: string | undefined;
  readonly author: TrainingRecord["provenance"]["author"];
}

export const STARTER = {
  path: packagePath("data/curriculum/starter"),
  origin: { source: "Teddy's starter curriculum", licence: "Apache-2.0", author: "model" },
} as const;

export interface Reading {
  readonly records: readonly TrainingRecord[];
  readonly passedOver: readonly string[];
}

/** Every record in some files and folders, or an error that names the first bad row. */
export async function readRecords(paths: readonly string[], origin: Origin): Promise<Reading> {
  const { files, passedOver } = await findFiles(paths, IMPORT_EXTENSIONS);
  const records: TrainingRecord[] = [];
  for (const file of files) {
    const rows: Row[] =
      extensionOf(file) === ".txt"
        ? [{ text: await readText(file) }]
        : joinMessages(await readRows(file, rowSchema, SHEET_SHAPES), file);
    for (const row of rows) for (const record of recordsIn(row, file, origin)) records.push(record);
    if (records.length > MOST_RECORDS)
      throw new UserError(`That is over the limit of ${MOST_RECORDS} records at a time.`);
  }
  if (records.length === 0) throw new UserError(`There are no records in ${paths.join(" or ")}.`);
  return { records, passedOver };
}

/** Rows that hold one message each become one row for their conversation. */
function joinMessages(rows: readonly Row[], file: string): Row[] {
  const conversations = new Map<string | Row, Row & { parts: Message[] }>();
  for (const row of rows) {
    const { conversation, role, content } = row;
    const key = role && conversation ? conversation : row;
    const joined = conversations.get(key) ?? { ...row, parts: [] };
    if (role && content) joined.parts.push({ role, content });
    conversations.set(key, joined);
  }
  return [...conversations.values()].map(({ parts, ...row }) =>
    parts.length === 0
      ? row
      : { ...row, messages: validate(messagesSchema, parts, `${file}, conversation ${row.conversation}`) },
  );
}

function recordsIn(row: Row, file: string, origin: Origin): TrainingRecord[] {
  const licence = row.licence ?? row.license ?? origin.licence;
  if (licence === undefined)
    throw new UserError(`${file} names no licence. Give one with --licence, such as CC-BY-4.0 or own-work.`);
  const source = row.source ?? origin.source ?? basename(file).slice(-200);
  const facts = {
    version: 1,
    provenance: { source: validate(label, source, "The source"), author: origin.author },
    licence: validate(label, licence, "The licence"),
    factors: { ...(row.age && { age: row.age }), ...row.factors },
    ...(row.generator && { generator: row.generator }),
  } as const;
  const messages = messagesIn(row);
  if (messages) return [{ ...facts, messages }];
  return passagesOf(row.text ?? "").map((text) => ({ ...facts, text: validate(prose(), text, file) }));
}
