import pidusage from "pidusage";

const SAMPLE_MS = 500;

/** Follows the resident memory of several processes together. A page that they share counts once for each. */
export class MemoryWatch {
  readonly #timer: NodeJS.Timeout;
  #peakBytes = 0;

  constructor(pids: () => number[]) {
    // An engine that is being replaced has no process for a moment.
    this.#timer = setInterval(() => this.#sample(pids()).catch(() => {}), SAMPLE_MS).unref();
  }

  /** Returns the most that was seen. */
  stop(): number {
    clearInterval(this.#timer);
    pidusage.clear();
    return this.#peakBytes;
  }

  async #sample(pids: number[]): Promise<void> {
    const bytes = Object.values(await pidusage(pids)).reduce((sum, { memory }) => sum + memory, 0);
    this.#peakBytes = Math.max(this.#peakBytes, bytes);
  }
}
