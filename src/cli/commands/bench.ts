import { availableParallelism, cpus, machine } from "node:os";
import { basename, join, resolve } from "node:path";
import {
  type Conditions,
  describeTrial,
  formatResults,
  MemoryWatch,
  measureModelSpeed,
  type Questions,
  type Results,
  runTrials,
  savePeerKit,
  speakQuestions,
  summarize,
  type Trial,
} from "../../bench/index.ts";
import { requireWritable } from "../../common/index.ts";
import { personaFor } from "../../device/index.ts";
import { JOBS, type Job, Scheduler } from "../../models/index.ts";
import { type Engines, withEngines } from "../engines.ts";
import { countdown, print, printJson, showStatus } from "../output.ts";
import { Setup, type SetupOptions } from "../setup.ts";
import { startFaculties } from "../toy.ts";

interface BenchOptions extends SetupOptions {
  readonly json?: boolean;
  readonly long?: boolean;
  readonly questions?: number;
  readonly save?: string;
}

export async function bench(options: BenchOptions): Promise<void> {
  const setup = await Setup.load(options);
  if (options.save !== undefined) await requireWritable(join(options.save, "kit.json"));
  showStatus("Recording the questions...");
  const questions = await withEngines(setup, JOBS, async (engines) =>
    speakQuestions(await engines.voice({ isSteady: true }), options.questions),
  );
  const [results, trials] = await withEngines(setup, JOBS, (engines) =>
    measure(setup, engines, questions, options.long ?? false),
  );
  if (options.json) printJson(results);
  else for (const line of formatResults(results)) print(line);
  if (options.save !== undefined) await savePeerKit(options.save, await conditionsOf(setup), trials, results);
}

async function measure(
  setup: Setup,
  engines: Engines,
  questions: Questions,
  isLong: boolean,
): Promise<[Results, readonly Trial[]]> {
  const memory = new MemoryWatch(() => [process.pid, ...engines.pids()]);
  const startedAt = performance.now();
  const model = engines.languageModel();
  const faculties = await startFaculties(setup, engines, model);
  const readyMs = Math.round(performance.now() - startedAt);
  const run = await runTrials(faculties, questions, { isLong, onProgress: countdown("Question") });
  const results: Results = {
    machine: `${availableParallelism()} cores of ${cpus()[0]?.model.trim()} (${machine()})`,
    model: basename((await setup.file("language", "weights")).path),
    ...summarize(run),
    tokensPerSecond: await measureModelSpeed(await model),
    ...memory.stop(),
    readyMs,
    turns: run.trials.map(describeTrial),
  };
  return [results, run.trials];
}

async function conditionsOf(setup: Setup): Promise<Conditions> {
  const pathOf = async (job: Job, role: string): Promise<string> =>
    resolve((await setup.file(job, role)).path);
  return {
    files: {
      language: await pathOf("language", "weights"),
      encoder: await pathOf("transcriber", "encoder"),
      decoder: await pathOf("transcriber", "decoder"),
      tokenizer: await pathOf("transcriber", "tokenizer"),
      voice: await pathOf("voice", "weights"),
    },
    persona: personaFor(setup.settings.age),
    threads: new Scheduler().threads.language,
  };
}
