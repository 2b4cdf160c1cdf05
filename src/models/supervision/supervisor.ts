import { setTimeout as delay } from "node:timers/promises";
import { UserError } from "../../common/index.ts";
import { type EngineApi, LOAD } from "./protocol.ts";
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

/** Starts every engine's subprocess, and owns the cores that they share. */
export class Supervisor {
  readonly scheduler: Scheduler;
  readonly #engines: Engine<object>[] = [];

  constructor(scheduler: Scheduler = new Scheduler()) {
    this.scheduler = scheduler;
  }

  /** Resolves once the engine has loaded. */
  async start<Api extends EngineApi<Api>>(spec: EngineSpec): Promise<Engine<Api>> {
    const engine = new Engine<Api>(spec);
    this.#engines.push(engine);
    const failure = await engine.loaded();
    if (failure) throw new UserError(`Cannot load ${spec.name}: ${failure.replace(/\.$/, "")}.`);
    return engine;
  }

  /** The process of each engine, by name. */
  pids(): Map<string, number | undefined> {
    return new Map(this.#engines.map((engine) => [engine.name, engine.pid]));
  }

  async stop(): Promise<void> {
    await Promise.all(this.#engines.map((engine) => engine.stop()));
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
  #life: Life;
  #lastCall: Promise<unknown> = Promise.resolve();
  #isStopped = false;

  constructor(spec: EngineSpec) {
    this.#spec = spec;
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
    const result = this.#lastCall.then(() => this.#ask(method, args, deadlineMs));
    this.#lastCall = result.catch(() => {});
    return result as Promise<Awaited<ReturnType<Api[Method]>>>;
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#life.process.kill("it was stopped");
    await this.#life.process.ended;
  }

  /** Waits out a restart. A caller does so before it takes cores, which others can use meanwhile. */
  async whenReady(deadlineMs: number): Promise<void> {
    this.#reviveIfDead();
    const patience = new AbortController();
    const tooLong = delay(deadlineMs, "it is still restarting", { signal: patience.signal });
    const failure = await Promise.race([this.#life.loaded, tooLong]).finally(() => patience.abort());
    if (failure) throw this.#fault(failure);
  }

  async #ask(method: string, args: readonly unknown[], deadlineMs: number): Promise<unknown> {
    await this.whenReady(deadlineMs);
    const reply = await this.#life.process.ask({ method, args }, deadlineMs);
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
    const loaded = process.ask({ method: LOAD, args: [config] }, loadDeadlineMs).then((reply) => {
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
