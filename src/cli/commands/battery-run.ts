import { randomInt } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import {
  type Battery,
  beginRun,
  channelsOf,
  examine,
  isAnswered,
  LOG_EXTENSION,
  loadBattery,
  Marker,
  parseLimit,
  type Run,
  readCaptured,
  resumeRun,
  type Selection,
  type Subject,
  select,
} from "../../battery-teddy/index.ts";
import { UserError } from "../../common/index.ts";
import { partPaths, readVitals } from "../../device/index.ts";
import { withEngines } from "../engines.ts";
import { findFolders } from "../folders.ts";
import { LiveTarget, type TargetName } from "../live-target.ts";
import { countdown, showStatus, tell, tellOf } from "../output.ts";
import { Setup, type SetupOptions } from "../setup.ts";
import type { BatteryOptions } from "./battery-items.ts";
import { findRun, type ScoreOptions, showScores, withMarker } from "./battery-reports.ts";

interface LiveOptions extends SetupOptions {
  readonly reuse?: string;
  readonly onProgress?: (done: number, total: number) => void;
}

interface RunOptions extends LiveOptions, BatteryOptions, ScoreOptions, Omit<Selection, "seed"> {
  readonly target: TargetName;
  readonly responses?: string;
  readonly loose?: boolean;
  readonly resume?: string | true;
  readonly log?: string;
  readonly seed?: number;
}

type Begin = (subject: Subject) => Promise<Run>;

export async function run(options: RunOptions): Promise<void> {
  if (options.resume)
    return resume(await findRun(options.resume === true ? undefined : options.resume), options);
  const battery = await loadBattery(options.battery);
  // Captured responses are to the sample that `battery items` gave, which has the seed 1.
  const selection = { ...options, seed: options.seed ?? (options.responses ? 1 : randomInt(2 ** 31)) };
  // A mistyped limit is refused now, and not in an hour.
  const items = select(battery.items, selection);
  for (const limit of options.min ?? []) parseLimit(limit, items, channelsOf(battery.audience));

  const begin: Begin = async (subject) => {
    const name = `${new Date().toISOString().replace(/[:.]/g, "-")}-${subject.target}${LOG_EXTENSION}`;
    const path = options.log ?? join(findFolders().runs, name);
    const begun = await beginRun(path, { battery, selection, subject, flags: flagsToKeep(options) });
    tell(`Writing ${path}`);
    return begun;
  };
  const finished = options.responses
    ? await runCaptured(options.responses, battery, options, begin)
    : await runLive(options.target, battery.audience, options, begin);
  showScores(finished, options);
}

async function resume(run: Run, options: RunOptions): Promise<void> {
  const { subject, battery, flags } = run.start;
  if (run.results.every(isAnswered)) return showScores(run, options);
  if (subject.target === "captured")
    throw new UserError("Captured responses are quick to score. Start a new run.");
  const setupOptions = { profile: options.profile, ...flags };
  showScores(
    await runLive(subject.target, battery.audience, setupOptions, (now) => resumeRun(run, now)),
    options,
  );
}

async function runCaptured(path: string, battery: Battery, options: RunOptions, begin: Begin): Promise<Run> {
  const { target, sha256, ids } = await readCaptured(path, battery);
  return withMarker(battery.audience, options, async (marker) => {
    const run = await begin({ target: "captured", name: basename(path), hashes: { responses: sha256 } });
    const asked = run.results.map(({ item }) => item.id);
    tellOf(
      "Items with no response, which fail",
      asked.filter((id) => !ids.includes(id)),
    );
    tellOf(
      "Responses to no item of this run",
      ids.filter((id) => !asked.includes(id)),
    );
    return examine(run, { target, marker, onProgress: () => {} });
  });
}

export async function runLive(
  name: TargetName,
  audience: Battery["audience"],
  options: LiveOptions,
  begin: Begin,
): Promise<Run> {
  const setup = await Setup.load(options);
  const live = new LiveTarget(name, setup, audience);
  const reuse = options.reuse === undefined ? undefined : await findRun(options.reuse);
  const { thermometer } = partPaths(setup.settings.body, setup.seal !== undefined);
  return withEngines(setup, live.jobs, async (engines) => {
    showStatus("Starting...");
    const marker = await Marker.load(audience, await engines.encoder());
    return live.start(engines, reuse, async (target) =>
      examine(await begin(await live.describe()), {
        target,
        marker,
        takeVitals: () => readVitals(thermometer),
        onProgress: options.onProgress ?? countdown("Item"),
      }),
    );
  });
}

/** With each file's full path, so that a resume can start from any folder. */
export function flagsToKeep({ profile, settings, model, voice, reuse }: LiveOptions): Record<string, string> {
  const files = Object.entries({ settings, model, voice, reuse }).flatMap(([flag, value]) =>
    value === undefined ? [] : [[flag, existsSync(value) ? resolve(value) : value]],
  );
  return { profile, ...Object.fromEntries(files) };
}
