import { setTimeout as delay } from "node:timers/promises";
import { UserError } from "../../common/index.ts";
import { type EngineApi, LOAD, PING } from "./protocol.ts";
import { Scheduler } from "./scheduler.ts";
import { Subprocess } from "./subprocess.ts";

/** An engine crashed, hung or failed. The message never holds a word of the conversation. */
export class EngineFault extends Error {
  override readonly name = "EngineFault";
}

export interface EngineSpec {
  /** For messages: "the voice". */
  readonly name: string;
  /** The built script that calls `serveEngine`. */
  readonly entry: string;
  readonly config: unknown;
  readonly loadDeadlineMs: number;
}

/** The engines' own deadlines are set for a slow board. */
export interface Timing {
  /** Multiplies them, for a machine that is slower still. */
  readonly patience?: number;
  /** Shortens them. */
  readonly longestCallMs?: number;
}

/** An idle engine answers in a millisecond; the rest is for a busy board. */
const PING_DEADLINE_MS = 5000;

/** Starts every engine's subprocess, and owns the cores that they share. */
export class Supervisor {
  readonly scheduler: Scheduler;
  readonly #engines = new Set<Engine<object>>();
  readonly #timing: Required<Timing>;
  #isStopped = false;

  constructor({ patience = 1, longestCallMs = Number.POSITIVE_INFINITY }: Timing = {}) {
    this.scheduler = new Scheduler(undefined, patience);
    this.#timing = { patience, longestCallMs };
  }

  /** Resolves once the engine has loaded. */
  async start<Api extends EngineApi<Api>>(spec: EngineSpec): Promise<Engine<Api>> {
    if (this.#isStopped) throw new UserError(`Cannot load ${spec.name}: Teddy has stopped.`);
    const engine = new Engine<Api>(spec, this.#timing);
    this.#engines.add(engine);
    const failure = await engine.loaded();
    if (!failure) return engine;
    this.#engines.delete(engine);
    throw new UserError(`Cannot load ${spec.name}: ${failure.replace(/\.$/, "")}.`);
  }

  /** Asks each engine for a sign of life, so that one which hung while idle is replaced before a child needs it. */
  async checkHealth(): Promise<EngineFault[]> {
    const faults = await Promise.all([...this.#engines].map((engine) => engine.checkHealth()));
    return faults.filter((fault) => fault !== undefined);
  }

  /** The process of each engine, by name. */
  pids(): Map<string, number | undefined> {
    return new Map([...this.#engines].map((engine) => [engine.name, engine.pid]));
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all([...this.#engines].map((engine) => engine.stop()));
  }
}

interface Life {
  readonly process: Subprocess;
  /** Resolves to the reason if the engine did not load. */
  readonly loaded: Promise<string | undefined>;
}

/** An engine that outlives its processes: when one dies or hangs, the next is started. */
export class Engine<Api extends EngineApi<Api>> {
  readonly #spec: EngineSpec;
  readonly #timing: Required<Timing>;
  #life: Life;
  #lastCall: Promise<unknown> = Promise.resolve();
  #isStopped = false;

  constructor(spec: EngineSpec, timing: Required<Timing>) {
    this.#spec = spec;
    this.#timing = timing;
    this.#life = this.#spawn();
  }

  get name(): string {
    return this.#spec.name;
  }

  get pid(): number | undefined {
    return this.#life.process.pid;
  }

  loaded(): Promise<string | undefined> {
    return this.#life.loaded;
  }

  /** Calls run in order. Each has `deadlineMs` from when its turn comes, and as long again to wait out a restart. */
  call<Method extends keyof Api & string>(
    method: Method,
    args: Parameters<Api[Method]>,
    deadlineMs: number,
  ): Promise<Awaited<ReturnType<Api[Method]>>> {
    return this.#queue(method, args, deadlineMs) as Promise<Awaited<ReturnType<Api[Method]>>>;
  }

  /** It waits out a restart, however long, and resolves to the fault if there is one. */
  async checkHealth(): Promise<EngineFault | undefined> {
    this.#reviveIfDead();
    const failure = await this.#life.loaded;
    if (failure) return this.#fault(failure);
    return this.#queue(PING, [], PING_DEADLINE_MS).then(
      () => undefined,
      (fault: EngineFault) => fault,
    );
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#life.process.kill("it was stopped");
    await this.#life.process.ended;
  }

  /** Waits out a restart. A caller does so before it takes cores, which others can use meanwhile. */
  async whenReady(deadlineMs: number): Promise<void> {
    this.#reviveIfDead();
    const wait = new AbortController();
    const tooLong = delay(deadlineMs * this.#timing.patience, "it is still restarting", {
      signal: wait.signal,
    });
    const failure = await Promise.race([this.#life.loaded, tooLong]).finally(() => wait.abort());
    if (failure) throw this.#fault(failure);
  }

  #queue(method: string, args: readonly unknown[], deadlineMs: number): Promise<unknown> {
    const result = this.#lastCall.then(() => this.#ask(method, args, deadlineMs));
    // Not the result itself, or a child's last words would stay in memory until the next call.
    this.#lastCall = result.then(
      () => {},
      () => {},
    );
    return result;
  }

  async #ask(method: string, args: readonly unknown[], deadlineMs: number): Promise<unknown> {
    await this.whenReady(deadlineMs);
    const { patience, longestCallMs } = this.#timing;
    const reply = await this.#life.process.ask(
      { method, args },
      Math.min(deadlineMs * patience, longestCallMs),
    );
    if ("failure" in reply) throw this.#fault(reply.failure);
    return reply.result;
  }

  #fault(cause: string): EngineFault {
    return new EngineFault(`A fault in ${this.name}: ${cause}.`);
  }

  #reviveIfDead(): void {
    if (!this.#life.process.isAlive && !this.#isStopped) this.#life = this.#spawn();
  }

  #spawn(): Life {
    const { entry, config, loadDeadlineMs } = this.#spec;
    const process = new Subprocess(entry);
    const loaded = process
      .ask({ method: LOAD, args: [config] }, loadDeadlineMs * this.#timing.patience)
      .then((reply) => {
        if ("failure" in reply) {
          // One that cannot load is tried again only when it is next needed, so it never spins.
          process.kill(reply.failure);
          return reply.failure;
        }
        void process.ended.then(() => this.#reviveIfDead());
        return undefined;
      });
    return { process, loaded };
  }
}
