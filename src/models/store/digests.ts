import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { sha256Of, writeAtomically } from "../../common/index.ts";

export async function hashFile(path: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path, { highWaterMark: 2 ** 20 }), hash);
  return hash.digest("hex");
}

/** Remembers each file's SHA-256 until the file changes, so that a start need not read gigabytes twice. */
export class Digests {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  async recall(path: string): Promise<string> {
    const note = await readFile(this.#notePath(path), "utf8").catch(() => "");
    const [stamp, digest] = note.split(" ");
    return digest && stamp === (await stampOf(path)) ? digest : this.compute(path);
  }

  async compute(path: string): Promise<string> {
    const stamp = await stampOf(path);
    const digest = await hashFile(path);
    // On a full or read-only disk the only cost is hashing again next time.
    await writeAtomically(this.#notePath(path), `${stamp} ${digest}`).catch(() => {});
    return digest;
  }

  #notePath(path: string): string {
    return join(this.#folder, sha256Of(resolve(path)));
  }
}

async function stampOf(path: string): Promise<string> {
  const { size, mtimeNs, ctimeNs } = await stat(path, { bigint: true });
  return `${size}:${mtimeNs}:${ctimeNs}`;
}
