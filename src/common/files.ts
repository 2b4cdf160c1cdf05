import { createReadStream } from "node:fs";
import { access, constants, mkdir, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import writeFileAtomic from "write-file-atomic";
import { attempt, UserError } from "./errors.ts";

export const MEGABYTE = 1_000_000;

export function formatBytes(bytes: number): string {
  const megabytes = bytes / MEGABYTE;
  return megabytes >= 1000
    ? `${(megabytes / 1000).toFixed(1)} GB`
    : `${megabytes.toFixed(megabytes < 1 ? 1 : 0)} MB`;
}

/** Reads `source` to its end, and refuses it as soon as it passes `maxBytes`. */
export async function readStream(
  source: AsyncIterable<Buffer>,
  name: string,
  maxBytes: number,
): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > maxBytes) throw new UserError(`${name} is over the limit of ${formatBytes(maxBytes)}.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function readBytes(path: string, maxBytes: number): Promise<Buffer> {
  return attempt(`read ${path}`, () => readStream(createReadStream(path), path, maxBytes));
}

/** UTF-8, or whatever a byte order mark says, as Notepad and PowerShell write it. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, "utf-8");
}

/** Afterwards `path` holds all of `data` or what it held before, even if the power was cut. */
export function writeAtomically(path: string, data: string | Buffer): Promise<void> {
  return attempt(`write ${path}`, async () => {
    // A rename would replace a device such as /dev/null, or a pipe.
    const existing = await stat(path).catch(() => undefined);
    if (existing && !existing.isFile()) return writeFile(path, data);
    await mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(path, data);
  });
}

/** Refuses now what `writeAtomically` would refuse later, after long work. It cannot foresee a full disk. */
export function requireWritable(path: string): Promise<void> {
  return attempt(`write ${path}`, async () => {
    const existing = await stat(path).catch(() => undefined);
    if (existing?.isDirectory()) throw new Error("it is a folder, not a file");
    await mkdir(dirname(path), { recursive: true });
    await access(existing ? path : dirname(path), constants.W_OK);
  });
}
