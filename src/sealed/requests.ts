import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { html } from "hono/html";
import {
  factList,
  htmlReport,
  isAnswered,
  LOG_EXTENSION,
  loadBattery,
  page,
  type Run,
  readRun,
  select,
} from "../battery-teddy/index.ts";
import { attempt, describeError, UserError, writeAtomically } from "../common/index.ts";
import { describeVitals } from "../device/index.ts";
import { Invigilator, type InvigilatorParts } from "./invigilator.ts";
import { argumentsFor, type Request, readRequest } from "./request.ts";
import { leaveNote, REPORT, REQUEST_COPY, RESULTS, survey } from "./stick-files.ts";

export interface Ending {
  readonly output: string;
  /** Why the command could not finish. A check that fails is a result, and not this. */
  readonly fault?: string | undefined;
}

export interface RequestParts extends InvigilatorParts {
  readonly release: string;
  readonly runTeddy: (args: readonly string[], signal: AbortSignal) => Promise<Ending>;
  readonly log: (line: string) => void;
}

/** Finishes the runs that were cut short, and then does the stick's new request. */
export async function serveRequests(stick: string, parts: RequestParts): Promise<void> {
  const { request, unfinished, lastRunNumber } = await survey(stick);
  const jobs = [
    ...unfinished.map((folder) => () => carryOut(folder, parts)),
    ...(request
      ? [async () => carryOut(await accept(request, join(stick, RESULTS), lastRunNumber + 1), parts)]
      : []),
  ];
  for (const job of jobs) {
    const [note, announcement] = await job().then(
      (report) => [`The results are in ${report}.`, "exam-done"] as const,
      (error) =>
        error instanceof UserError ? ([error.message, "exam-failed"] as const) : Promise.reject(error),
    );
    parts.log(note);
    await leaveNote(stick, note.replaceAll(`${stick}/`, "")).catch((error) =>
      parts.log(describeError(error)),
    );
    await parts.say(announcement);
  }
}

/** Moves a good request into a folder of its own, so that it runs once however often the toy starts. */
async function accept(path: string, results: string, number: number): Promise<string> {
  const { run, category = [] } = await readRequest(path);
  if (category.length > 0) select((await loadBattery()).items, { category, seed: 0 });
  const folder = join(results, `${String(number).padStart(4, "0")}-${run}`);
  await attempt(`write ${folder}`, async () => {
    await mkdir(folder, { recursive: true });
    await writeAtomically(join(folder, REQUEST_COPY), await readFile(path));
    await rm(path);
  });
  return folder;
}

/** Resolves to the report's path. */
async function carryOut(folder: string, parts: RequestParts): Promise<string> {
  const request = await readRequest(join(folder, REQUEST_COPY));
  const log = join(folder, `${basename(folder)}${LOG_EXTENSION}`);
  const invigilator = new Invigilator(parts);
  const { output, fault } = await invigilator.oversee(
    async (signal) => parts.runTeddy(await nextArguments(request, log), signal),
    async () => shareAnswered(await runAt(log)),
  );
  await writeAtomically(join(folder, "output.txt"), [output, fault].filter(Boolean).join("\n"));
  const run = await runAt(log);
  const { readings } = invigilator;
  const facts = factList([
    ["Release", parts.release],
    ["Temperature", readings.length > 0 ? describeVitals(readings) : "there is no thermometer to read"],
  ]);
  const title = basename(folder);
  const plain = page(title, html`<main><h1>${title}</h1>${facts}<pre>${output}${fault}</pre></main>`);
  await writeAtomically(join(folder, REPORT), run ? await htmlReport(run) : String(await plain));
  if (fault) throw new UserError(fault);
  return join(folder, REPORT);
}

async function nextArguments(request: Request, log: string): Promise<string[]> {
  if (request.run === "battery" && (await runAt(log))) return ["battery", "run", `--resume=${log}`];
  // The power went as the log was begun.
  for (let copy = 1; existsSync(log); copy++)
    if (!existsSync(`${log}.cut-${copy}`))
      await attempt(`move ${log}`, () => rename(log, `${log}.cut-${copy}`));
  return argumentsFor(request, log);
}

function runAt(log: string): Promise<Run | undefined> {
  return readRun(log).catch(() => undefined);
}

function shareAnswered(run: Run | undefined): number {
  return run ? run.results.filter(isAnswered).length / run.results.length : 0;
}
