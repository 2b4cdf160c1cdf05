import { readdir, truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { runProgram } from "../common/index.ts";

const MIB = 2 ** 20;
const SECTOR = 512;
/** Partitions start on a card's erase blocks. The gap also holds each logical partition's record. */
const GAP = 4 * MIB;

export const SLOT_BYTES = { system: 1536 * MIB, model: 3072 * MIB } as const;

const TYPES = { fat32: "c", raw: "da", extended: "f", linux: "83" };

/** In the order of their numbers. No update can change this, so it is part of the card's format. */
export const PARTITIONS = [
  { name: "boot", type: TYPES.fat32, bytes: 256 * MIB },
  { name: "settings", type: TYPES.fat32, bytes: 64 * MIB },
  { name: "record", type: TYPES.raw, bytes: 8 * MIB },
  { name: "extended", type: TYPES.extended, bytes: 0 },
  { name: "state", type: TYPES.linux, bytes: 512 * MIB },
  { name: "system-a", type: TYPES.linux, bytes: SLOT_BYTES.system },
  { name: "model-a", type: TYPES.linux, bytes: SLOT_BYTES.model },
  { name: "system-b", type: TYPES.linux, bytes: SLOT_BYTES.system },
  { name: "model-b", type: TYPES.linux, bytes: SLOT_BYTES.model },
] as const;

export type Partition = (typeof PARTITIONS)[number]["name"];

const span = (partitions: readonly { readonly bytes: number }[]): number =>
  partitions.reduce((sum, { bytes }) => sum + GAP + bytes, 0);

export function offsetOf(partition: Partition): number {
  return (
    span(
      PARTITIONS.slice(
        0,
        PARTITIONS.findIndex(({ name }) => name === partition),
      ),
    ) + GAP
  );
}

/** Writes a card's image with no loop device. Partitions that are given nothing stay blank. */
export async function writeCard(card: string, contents: Partial<Record<Partition, string>>): Promise<void> {
  await writeFile(card, "");
  await truncate(card, span(PARTITIONS));
  const rows = PARTITIONS.map(
    ({ name, type, bytes }) => `${offsetOf(name) / SECTOR},${bytes / SECTOR || ""},${type}`,
  );
  await runProgram("sfdisk", ["--quiet", "--no-reread", "--no-tell-kernel", card], {
    input: `label: dos\n${rows.join("\n")}\n`,
  });
  for (const [name, image] of Object.entries(contents)) {
    const seek = offsetOf(name as Partition) / MIB;
    await runProgram("dd", [`if=${image}`, `of=${card}`, "bs=1M", `seek=${seek}`, "conv=notrunc,sparse"]);
  }
}

/** Makes `folder` into a FAT32 file system the size of `partition`, and resolves to its path. */
export async function packFat(folder: string, partition: Partition, label: string): Promise<string> {
  const image = join(folder, "..", `${partition}.fat`);
  const bytes = PARTITIONS.find(({ name }) => name === partition)?.bytes ?? 0;
  await runProgram("mkfs.fat", ["-C", "-F", "32", "-n", label, image, String(bytes / 1024)]);
  // mtools gives a meaning to "@@" and ":" in a path, so it is given none of the maker's.
  const files = (await readdir(folder)).map((name) => `./${name}`);
  await runProgram("mcopy", ["-s", "-i", join("..", `${partition}.fat`), ...files, "::"], { cwd: folder });
  return image;
}
