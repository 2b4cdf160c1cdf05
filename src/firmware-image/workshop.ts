import { existsSync, rmSync } from "node:fs";
import { mkdir, readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { attempt, sha256Of } from "../common/index.ts";

const BENCH = "work-";
/** Another build may be at work in the same cache, but not for this long. */
const ABANDONED_MS = 6 * 3_600_000;

/** Where a build is put together. It tells of each step, and keeps the results of the slow ones for the next build. */
export class Workshop {
  readonly #shelf: string;
  readonly #bench: string;
  readonly #tell: (line: string) => void;

  /** Lends one to `work`, and then clears away all that is not kept. */
  static async open<T>(
    shelf: string,
    tell: (line: string) => void,
    work: (shop: Workshop) => Promise<T>,
  ): Promise<T> {
    const shop = new Workshop(shelf, tell);
    await attempt(`write ${shelf}`, async () => {
      await mkdir(shelf, { recursive: true });
      await shop.#sweep(
        (name) =>
          name.startsWith(BENCH) && Date.now() - Number.parseInt(name.slice(BENCH.length), 10) > ABANDONED_MS,
      );
    });
    const clearAway = (): void => rmSync(shop.#bench, { recursive: true, force: true });
    const interrupt = (): void => {
      clearAway();
      process.kill(process.pid, "SIGINT");
    };
    process.once("SIGINT", interrupt);
    try {
      return await work(shop);
    } finally {
      process.off("SIGINT", interrupt);
      clearAway();
    }
  }

  private constructor(shelf: string, tell: (line: string) => void) {
    this.#shelf = shelf;
    this.#bench = join(shelf, `${BENCH}${Date.now()}-${process.pid}`);
    this.#tell = tell;
  }

  /** An empty folder that lasts for this build. */
  async folder(name: string): Promise<string> {
    const path = join(this.#bench, name);
    await mkdir(path, { recursive: true });
    return path;
  }

  /** `doing` reads on from "Cannot". */
  step<T>(doing: string, work: () => Promise<T>): Promise<T> {
    this.#tell(`Now to ${doing}...`);
    return attempt(doing, work);
  }

  /** The folder that `make` fills. It is made again only if `inputs` differ, and then takes the place of the last of its name. */
  async kept(
    name: string,
    doing: string,
    inputs: unknown,
    make: (folder: string) => Promise<void>,
  ): Promise<string> {
    const path = join(this.#shelf, `${name}@${sha256Of(JSON.stringify(inputs)).slice(0, 16)}`);
    if (existsSync(path)) {
      this.#tell(`No need to ${doing}: an earlier build did.`);
      return path;
    }
    return this.step(doing, async () => {
      const draft = await this.folder(`new-${name}`);
      await make(draft);
      await this.#sweep((other) => other.startsWith(`${name}@`));
      await rename(draft, path);
      return path;
    });
  }

  async #sweep(isStale: (name: string) => boolean): Promise<void> {
    for (const name of (await readdir(this.#shelf)).filter(isStale))
      await rm(join(this.#shelf, name), { recursive: true, force: true });
  }
}
