import { open, stat } from "node:fs/promises";
import { formatBytes, runProgram, UserError } from "../common/index.ts";
import { settleModes } from "./trees.ts";

const BLOCK = 4096;

export async function packSlot(root: string, image: string, mostBytes: number): Promise<void> {
  await settleModes(root);
  // Blocks are the size of this machine's pages unless it is told, and Debian 12's cannot be told.
  const blocks = Number(await runProgram("getconf", ["PAGESIZE"])) === BLOCK ? [] : [`-b${BLOCK}`];
  await runProgram("mkfs.erofs", [...blocks, "--all-root", "-x-1", "--quiet", image, root]);
  await addHashTree(image);
  const { size } = await stat(image);
  if (size > mostBytes)
    throw new UserError(`${formatBytes(size)} will not fit into a slot of ${formatBytes(mostBytes)}.`);
}

/** The starter reads a slot as a file system, then a block that holds its root hash, and then the tree. */
export async function addHashTree(image: string): Promise<void> {
  const { size } = await stat(image);
  const report = await runProgram("veritysetup", [
    ...["format", "--no-superblock", "--salt=-", "--hash=sha256"],
    ...[`--data-blocks=${size / BLOCK}`, `--hash-offset=${size + BLOCK}`, image, image],
  ]);
  const label = Buffer.alloc(BLOCK);
  label.write(report.match(/^Root hash:\s*(\w{64})$/m)?.[1] ?? "");
  const file = await open(image, "r+");
  await file.write(label, 0, BLOCK, size).finally(() => file.close());
}
