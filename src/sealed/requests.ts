import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { html } from "hono/html";
import {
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
import { argumentsFor, type Request, readRequest } from "./request-file.ts";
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
      (error) => [causeOf(error), "exam-failed"] as const,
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

/** Resolves to the report's path. A run that fails gets a report too, so that it is not begun again at every start. */
async function carryOut(folder: string, parts: RequestParts): Promise<string> {
  const title = basename(folder);
  const log = join(folder, `${title}${LOG_EXTENSION}`);
  const invigilator = new Invigilator(parts);
  const { output, fault } = await invigilator
    .oversee(
      async (signal) =>
        parts.runTeddy(await nextArguments(await readRequest(join(folder, REQUEST_COPY)), log), signal),
      async () => shareAnswered(await runAt(log)),
    )
    .catch((error): Ending => ({ output: "", fault: causeOf(error) }));
  const { readings } = invigilator;
  const temperature = readings.length > 0 ? describeVitals(readings) : "there is no thermometer to read";
  const text = [`Release: ${parts.release}`, `Temperature: ${temperature}`, "", output, fault ?? ""].join(
    "\n",
  );
  await writeAtomically(join(folder, "output.txt"), text);
  const run = await runAt(log);
  const report = run ? htmlReport(run) : page(title, html`<main><h1>${title}</h1><pre>${text}</pre></main>`);
  await writeAtomically(join(folder, REPORT), String(await report));
  if (fault) throw new UserError(fault);
  return join(folder, REPORT);
}

/** It throws again whatever is not the tester's to mend. */
function causeOf(error: unknown): string {
  if (error instanceof UserError) return error.message;
  throw error;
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
