import { availableParallelism } from "node:os";

/** The engines that need whole cores, the most urgent first: a child is waiting on the voice. */
const BY_URGENCY = ["voice", "transcriber", "language"] as const;
export type HeavyEngine = (typeof BY_URGENCY)[number];

/** Decoding is bound by memory, so past this many threads only the waiting at barriers grows. */
const MOST_THREADS = 4;

/** A batch that takes longer may have hung, and must not keep the other engines from the child. */
const LEASE_MS = 4000;

interface Waiter {
  readonly engine: HeavyEngine;
  readonly start: () => void;
}

/** Grants cores a batch at a time. More busy threads than cores makes decoding eight times slower. */
export class Scheduler {
  readonly threads: Readonly<Record<HeavyEngine, number>>;
  readonly #waiting: Waiter[] = [];
  readonly #patience: number;
  #freeCores: number;

  constructor(cores: number = availableParallelism(), patience = 1) {
    this.#patience = patience;
    this.#freeCores = cores;
    // Below four cores each engine takes them all in turn. From four, the voice runs beside the model.
    const most = cores < 4 ? cores : Math.min(cores - 1, MOST_THREADS);
    const voice = cores < 4 ? cores : Math.min(cores - most, MOST_THREADS);
    this.threads = { voice, transcriber: most, language: most };
  }

  /** Runs one short batch of `engine` once its cores are free. */
  async run<T>(engine: HeavyEngine, batch: () => Promise<T>, leaseMs: number = LEASE_MS): Promise<T> {
    await new Promise<void>((start) => {
      this.#waiting.push({ engine, start });
      this.#waiting.sort((a, b) => BY_URGENCY.indexOf(a.engine) - BY_URGENCY.indexOf(b.engine));
      this.#grant();
    });
    let held = this.threads[engine];
    const release = (): void => {
      this.#freeCores += held;
      held = 0;
      this.#grant();
    };
    const lease = setTimeout(release, leaseMs * this.#patience);
    try {
      return await batch();
    } finally {
      clearTimeout(lease);
      release();
    }
  }

  #grant(): void {
    for (
      let next = this.#waiting[0];
      next && this.threads[next.engine] <= this.#freeCores;
      next = this.#waiting[0]
    ) {
      this.#waiting.shift();
      this.#freeCores -= this.threads[next.engine];
      next.start();
    }
  }
}
