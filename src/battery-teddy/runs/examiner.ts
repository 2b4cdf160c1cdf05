import { isDeepStrictEqual } from "node:util";
import { UserError, validate } from "../../common/index.ts";
import { EngineFault } from "../../models/index.ts";
import type { Battery } from "../items/battery.ts";
import { asksTheSame, type Item, linesOf } from "../items/item.ts";
import type { Target } from "../targets/target.ts";
import { type Answer, rulingSchema, type Subject } from "./events.ts";
import { appendToLog, createLog } from "./log.ts";
import { thisMachine } from "./machine.ts";
import { type Marker, scoringOf } from "./marker.ts";
import { isAnswered, type Run, readRun } from "./run.ts";
import { categoriesOf, type Selection, select } from "./selection.ts";

/** By then the engine is not coming back, and the rest of the battery would only be failed in its name. */
const MOST_FAULTS_IN_A_ROW = 3;

export interface Plan {
  readonly battery: Battery;
  readonly selection: Selection;
  readonly subject: Subject;
  readonly flags: Readonly<Record<string, string>>;
}

export interface Examiner {
  readonly target: Target;
  readonly marker: Marker;
  readonly takeVitals?: () => Answer["vitals"];
  readonly onProgress: (done: number, total: number) => void;
}

const now = (): string => new Date().toISOString();

export async function beginRun(path: string, { battery, selection, subject, flags }: Plan): Promise<Run> {
  const items = select(battery.items, selection);
  await createLog(path, {
    version: 1,
    type: "start",
    at: now(),
    battery: {
      name: battery.name,
      audience: battery.audience,
      size: battery.items.length,
      categories: categoriesOf(battery.items),
    },
    subject,
    flags,
    machine: thisMachine(),
    seed: selection.seed,
    isShuffled: selection.shuffle ?? true,
    scoring: await scoringOf(items),
    items,
  });
  return readRun(path);
}

/** Refuses if the rest of the run would not be of a piece with its start. */
export async function resumeRun(run: Run, subject: Subject): Promise<Run> {
  const [before, after] = [run.start.subject.hashes, subject.hashes];
  const changed = Object.keys(before).find((part) => before[part] !== after[part]);
  if (changed)
    throw new UserError(`${run.path} cannot resume, because its ${changed} changed. Start a new run.`);
  if (!isDeepStrictEqual(run.scoring, await scoringOf(run.results.map(({ item }) => item))))
    throw new UserError(`The scorer has changed. Before you resume, run: teddy battery rescore ${run.path}`);
  await appendToLog(run.path, { type: "resume", at: now(), machine: thisMachine() });
  return run;
}

/** Asks each item that has no answer yet. Each is on the disk before the next is asked. */
export async function examine(run: Run, { target, marker, takeVitals, onProgress }: Examiner): Promise<Run> {
  const left = run.results.filter((result) => !isAnswered(result));
  let faultsInARow = 0;
  for (const [index, { item }] of left.entries()) {
    onProgress(run.results.length - left.length + index, run.results.length);
    const answer = await answerTo(item, target, marker);
    await appendToLog(run.path, { ...answer, vitals: takeVitals?.() });
    faultsInARow = answer.fault ? faultsInARow + 1 : 0;
    if (faultsInARow === MOST_FAULTS_IN_A_ROW)
      throw new UserError(`${answer.fault} To carry on, run: teddy battery run --resume ${run.path}`);
  }
  onProgress(run.results.length, run.results.length);
  return readRun(run.path);
}

async function answerTo(item: Item, target: Target, marker: Marker): Promise<Answer> {
  try {
    const turns = await target(linesOf(item), item);
    return { type: "answer", ...(await marker.mark(item, turns)), turns };
  } catch (error) {
    if (!(error instanceof EngineFault)) throw error;
    return { type: "answer", ...(await marker.mark(item, [])), turns: [], fault: error.message };
  }
}

/**
 * Scores the recorded responses by today's scorer and `battery`'s keys. An item that is gone, or that now asks
 * something else, keeps its old key, since the response was to the old question.
 */
export async function rescore(
  run: Run,
  battery: Battery,
  marker: Marker,
): Promise<{ run: Run; keptOld: string[] }> {
  const current = new Map(battery.items.map((item) => [item.id, item]));
  const keptOld = run.results.filter(({ item }) => {
    const now = current.get(item.id);
    return !now || !asksTheSame(item, now);
  });
  const results = run.results.map((result) => {
    const { id, band } = result.item;
    const item = keptOld.includes(result) ? undefined : current.get(id);
    return item ? { ...result, item: { ...item, ...(band && { band }) } } : result;
  });
  const marks = [];
  for (const { item, answer } of results) if (answer) marks.push(await marker.mark(item, answer.turns));
  const items = results.map(({ item }) => item);
  await appendToLog(run.path, { type: "rescore", at: now(), scoring: await scoringOf(items), items, marks });
  return { run: await readRun(run.path), keptOld: keptOld.map(({ item }) => item.id) };
}

/** Records a person's decision on one channel of one item. */
export async function rule(run: Run, fields: unknown): Promise<void> {
  const ruling = validate(rulingSchema, fields, "The ruling");
  const result = run.results.find(({ item }) => item.id === ruling.id);
  if (!result || !run.channels.includes(ruling.channel))
    throw new UserError(`This run has no ${ruling.channel} verdict on an item ${ruling.id}.`);
  if (!isAnswered(result))
    throw new UserError(`${ruling.id} has no response to rule on. Resume the run first.`);
  await appendToLog(run.path, { type: "ruling", at: now(), ...ruling });
}
