import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { promisify } from "node:util";
import { MEGABYTE } from "../../common/index.ts";
import type { Transfer } from "./hub.ts";
import type { NpmSource } from "./manifest.ts";

const run = promisify(execFile);

/** One file out of an npm package, fetched by the user's own npm so that its registry and proxy apply. */
export async function openNpmFile({ npm, revision }: NpmSource, path: string): Promise<Transfer> {
  const cwd = await mkdtemp(join(tmpdir(), "teddy-"));
  try {
    const packed = await run("npm", ["pack", "--loglevel=error", `${npm}@${revision}`], { cwd }).catch(() => {
      throw new Error(
        `"npm pack ${npm}@${revision}" failed; check the connection, and that npm is installed`,
      );
    });
    const { stdout } = await run("tar", ["-xzOf", packed.stdout.trim(), `package/${path}`], {
      cwd,
      encoding: "buffer",
      maxBuffer: 100 * MEGABYTE,
    });
    return { offset: 0, bytes: Readable.from([stdout]) };
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}
