import { join } from "node:path";
import { packagePath } from "../../common/index.ts";
import type { LocalFile } from "../store/store.ts";
import type { Scheduler } from "../supervision/scheduler.ts";
import type { Engine, Supervisor } from "../supervision/supervisor.ts";
import {
  CONTEXT_TOKENS,
  CUT_SHORT,
  type DraftRequest,
  type Exchange,
  type LanguageModel,
  type Persona,
} from "./language-model.ts";
import type { CacheReport, LlamaConfig, LlamaEngine, Step } from "./llama-engine.ts";

/** A 3B model is read from an SD card in about a minute, and a new persona takes 15 s more. */
const LOAD_DEADLINE_MS = 300_000;
/** A step is one token out or 16 in: under a second on a Pi 5, and eight times that if a core is taken. */
const STEP_DEADLINE_MS = 12_000;
/** A child is better told to try again than left to wait for gigabytes to load. */
const RESTART_PATIENCE_MS = 5000;

/** Reading ahead is done while a child speaks. If it hangs, their words must still be transcribed at once. */
const AHEAD_LEASE_MS = 700;

export interface LlamaOptions {
  readonly weights: LocalFile;
  readonly persona: Persona;
  readonly cacheFolder: string;
  readonly contextTokens?: number;
}

/** A GGUF model in its own subprocess, driven a short step at a time so that the voice can cut in. */
export class LlamaModel implements LanguageModel {
  readonly #engine: Engine<LlamaEngine>;
  readonly #scheduler: Scheduler;
  #currentJob = new AbortController();
  #lastBatch: Promise<void> = Promise.resolve();

  static async start(supervisor: Supervisor, options: LlamaOptions): Promise<LlamaModel> {
    const { scheduler } = supervisor;
    const config: LlamaConfig = {
      modelPath: options.weights.path,
      persona: options.persona,
      stateFolder: join(options.cacheFolder, "persona", options.weights.sha256),
      contextTokens: options.contextTokens ?? CONTEXT_TOKENS,
      threads: scheduler.threads.language,
    };
    const entry = packagePath("dist/models/language/llama-process.js");
    const name = `the language model ${options.weights.path}`;
    const engine = await scheduler.run("language", () =>
      supervisor.start<LlamaEngine>({ name, entry, config, loadDeadlineMs: LOAD_DEADLINE_MS }),
    );
    return new LlamaModel(engine, scheduler);
  }

  private constructor(engine: Engine<LlamaEngine>, scheduler: Scheduler) {
    this.#engine = engine;
    this.#scheduler = scheduler;
  }

  async *draft(request: DraftRequest, signal: AbortSignal): AsyncGenerator<string | typeof CUT_SHORT> {
    signal.throwIfAborted();
    const wanted = AbortSignal.any([signal, this.#supersede()]);
    await this.#withCores(wanted, () => this.#engine.call("beginDraft", [request], STEP_DEADLINE_MS));
    for (;;) {
      const { text, end } = await this.#step(wanted);
      if (text) yield text;
      if (end === "limit") yield CUT_SHORT;
      if (end) return;
    }
  }

  async keepOnly(history: readonly Exchange[], heardSoFar = ""): Promise<void> {
    const wanted = this.#supersede();
    try {
      const begin = (): Promise<void> =>
        this.#engine.call("beginHistory", [history, heardSoFar], STEP_DEADLINE_MS);
      await this.#withCores(wanted, begin, AHEAD_LEASE_MS);
      while (!(await this.#step(wanted, AHEAD_LEASE_MS)).end);
    } catch (error) {
      if (!wanted.aborted) throw error;
    }
  }

  /** Takes another persona and forgets all else, so that the next draft depends on its request alone. */
  become(persona: Persona): Promise<void> {
    return this.#withCores(this.#supersede(), () => this.#engine.call("become", [persona], STEP_DEADLINE_MS));
  }

  inspectCache(): Promise<CacheReport> {
    return this.#engine.call("inspectCache", [], STEP_DEADLINE_MS);
  }

  #supersede(): AbortSignal {
    this.#currentJob.abort();
    this.#currentJob = new AbortController();
    return this.#currentJob.signal;
  }

  #step(wanted: AbortSignal, leaseMs?: number): Promise<Step> {
    return this.#withCores(wanted, () => this.#engine.call("step", [], STEP_DEADLINE_MS), leaseMs);
  }

  /** It asks for cores only once the last batch is over, or it would hold them while it queued behind one that has hung. */
  #withCores<T>(wanted: AbortSignal, batch: () => Promise<T>, leaseMs?: number): Promise<T> {
    const ifStillWanted = async (): Promise<T> => {
      wanted.throwIfAborted();
      return batch();
    };
    const result = this.#lastBatch.then(async () => {
      wanted.throwIfAborted();
      await this.#engine.whenReady(RESTART_PATIENCE_MS);
      return this.#scheduler.run("language", ifStillWanted, leaseMs);
    });
    this.#lastBatch = result.then(
      () => {},
      () => {},
    );
    return result;
  }
}
