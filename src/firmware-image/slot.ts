import { open, stat } from "node:fs/promises";
import { formatBytes, runProgram, UserError } from "../common/index.ts";
import { settleModes } from "./trees.ts";

const BLOCK = 4096;

/** Packs `root` as the starter reads a slot: a file system, a block that holds its root hash, and the hash tree. */
export async function packSlot(root: string, image: string, mostBytes: number): Promise<void> {
  await settleModes(root);
  await runProgram("mkfs.erofs", ["--all-root", "-x-1", "--quiet", image, root]);
  const { size } = await stat(image);
  const report = await runProgram("veritysetup", [
    ...["format", "--no-superblock", "--salt=-", "--hash=sha256"],
    ...[`--data-blocks=${size / BLOCK}`, `--hash-offset=${size + BLOCK}`, image, image],
  ]);
  const label = Buffer.alloc(BLOCK);
  label.write(report.match(/^Root hash:\s*(\w{64})$/m)?.[1] ?? "");
  const file = await open(image, "r+");
  await file.write(label, 0, BLOCK, size).finally(() => file.close());
  const packed = (await stat(image)).size;
  if (packed > mostBytes)
    throw new UserError(`${formatBytes(packed)} will not fit into a slot of ${formatBytes(mostBytes)}.`);
}
