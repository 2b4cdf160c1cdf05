import { readFileSync } from "node:fs";

const SAMPLE_MS = 200;

/** Null where there is no /proc to read. */
export interface PeakMemory {
  /** What the board must have. The programs and libraries that the processes share count once. */
  readonly peakMemoryBytes: number | null;
  /** What adding up `top` would give, where those count once for each process. */
  readonly peakSummedRssBytes: number | null;
}

/** Follows the resident memory of several processes together. */
export class MemoryWatch {
  readonly #pids: () => number[];
  readonly #timer: NodeJS.Timeout;
  #own = 0;
  #summed = 0;

  constructor(pids: () => number[]) {
    this.#pids = pids;
    this.#timer = setInterval(() => {
      const [own = 0, summed = 0] = this.#totals("status", ["RssAnon", "VmRSS"]);
      [this.#own, this.#summed] = [Math.max(this.#own, own), Math.max(this.#summed, summed)];
    }, SAMPLE_MS).unref();
  }

  stop(): PeakMemory {
    clearInterval(this.#timer);
    // Read only now, because the kernel walks every page for it. Shared files only grow.
    const [files = 0] = this.#totals("smaps_rollup", ["Pss_File"]);
    return { peakMemoryBytes: this.#own + files || null, peakSummedRssBytes: this.#summed || null };
  }

  #totals(file: string, fields: readonly string[]): number[] {
    const text = this.#pids()
      .map((pid) => readIfThere(`/proc/${pid}/${file}`))
      .join("");
    return fields.map((field) =>
      [...text.matchAll(new RegExp(`^${field}:\\s+(\\d+) kB`, "gm"))].reduce(
        (sum, [, kB]) => sum + 1024 * Number(kB),
        0,
      ),
    );
  }
}

function readIfThere(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
