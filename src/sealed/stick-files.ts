import { open, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { attempt } from "../common/index.ts";

export const RESULTS = "teddy-results";
/** A run's folder is finished once it has this. */
export const REPORT = "report.html";
export const REQUEST_COPY = "request.toml";
const NOTE = "teddy-says.txt";

/** Notepad and TextEdit add an ending of their own, and hide it. */
const REQUEST = /^teddy-request(?:\.toml|\.txt|\.rtf){1,2}$/i;
/** macOS puts a hidden twin beside each file. */
const BUNDLE = /^[^.].*\.raucb$/i;
const RUN = /^(\d{1,9})-/;

export interface StickContents {
  readonly bundles: readonly string[];
  readonly request: string | undefined;
  /** The folders of runs that a power cut stopped, oldest first. */
  readonly unfinished: readonly string[];
  readonly lastRunNumber: number;
}

/** Only names are read here. */
export async function survey(stick: string): Promise<StickContents> {
  const files = await namesIn(stick);
  const runs = (await namesIn(join(stick, RESULTS))).filter((name) => RUN.test(name));
  const unfinished: string[] = [];
  for (const folder of runs.map((name) => join(stick, RESULTS, name))) {
    const names = await namesIn(folder);
    if (names.includes(REQUEST_COPY) && !names.includes(REPORT)) unfinished.push(folder);
  }
  const paths = (pattern: RegExp): string[] =>
    files.filter((name) => pattern.test(name)).map((name) => join(stick, name));
  return {
    bundles: paths(BUNDLE),
    // Rich text sorts first, and must not hide the plain copy that was saved in its place.
    request: paths(REQUEST).at(-1),
    unfinished,
    lastRunNumber: Math.max(0, ...runs.map((name) => Number.parseInt(name, 10))),
  };
}

/** One line for whoever brought the stick, since the toy has no screen. */
export async function leaveNote(stick: string, note: string): Promise<void> {
  const [path, text] = [join(stick, NOTE), `${note}\r\n`];
  if ((await readFile(path, "utf8").catch(() => "")) === text) return;
  await attempt(`write ${path}`, async () => {
    const file = await open(path, "w");
    await file
      .writeFile(text)
      .then(() => file.sync())
      .finally(() => file.close());
  });
}

async function namesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch((): string[] => [])).sort();
}
