import { constants, type FileHandle, mkdir, open, rename, rm, statfs } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { formatBytes, UserError } from "../../common/index.ts";
import { hashFile } from "./digests.ts";
import type { Transfer } from "./hub.ts";
import type { Fingerprint } from "./manifest.ts";

export interface Installation {
  readonly path: string;
  readonly expected: Fingerprint;
  /** Gives the bytes that are still needed, or all of them. */
  readonly open: (from: number) => Promise<Transfer>;
  readonly onProgress: (bytesDone: number) => void;
}

/**
 * Fills `PATH.part`, carrying on from where an earlier try stopped. The file gets its real name only
 * once it is whole, on the disk and verified, so a half file is never in use.
 */
export async function install(installation: Installation): Promise<void> {
  const { path, expected } = installation;
  const partPath = `${path}.part`;
  await mkdir(dirname(path), { recursive: true });
  const part = await open(partPath, constants.O_WRONLY | constants.O_CREAT);
  try {
    await fill(part, installation);
    await part.sync();
  } finally {
    await part.close();
  }
  if ((await hashFile(partPath)) !== expected.sha256) {
    await rm(partPath);
    throw new Error("its SHA-256 is not the expected one, so it was deleted");
  }
  await rename(partPath, path);
}

async function fill(part: FileHandle, { path, expected, open, onProgress }: Installation): Promise<void> {
  const { size } = await part.stat();
  if (size >= expected.size) return;
  await requireRoom(path, expected.size - size);
  const transfer = await open(size);
  let position = transfer.offset;
  for await (const chunk of transfer.bytes) {
    // Each byte goes to its own position, so two pulls at once cannot spoil each other's file.
    for (let written = 0; written < chunk.length; ) {
      written += (await part.write(chunk, written, chunk.length - written, position + written)).bytesWritten;
    }
    position += chunk.length;
    if (position > expected.size) return;
    onProgress(position);
  }
}

async function requireRoom(path: string, needed: number): Promise<void> {
  const { bavail, bsize } = await statfs(dirname(path));
  if (bavail * bsize >= needed) return;
  throw new UserError(
    `The disk is too full: ${basename(path)} needs ${formatBytes(needed)}, and ${dirname(path)} has ${formatBytes(bavail * bsize)} free.`,
  );
}
