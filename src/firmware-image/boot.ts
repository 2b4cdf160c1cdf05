import { readdir, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { runProgram, UserError } from "../common/index.ts";
import type { Board } from "./definitions.ts";
import type { Kernel } from "./kernel.ts";
import { copyFile, write } from "./trees.ts";

/** After a panic the kernel waits for the watchdog, so that the next start knows to be silent. */
const COMMAND_LINE = "quiet panic=0 noresume";

/** Fills `folder` with all that the board's firmware reads, but for the starter. */
export async function fillBoot(board: Board, kernel: Kernel, folder: string): Promise<void> {
  await copyFile(kernel.image, join(folder, "kernel8.img"));
  await write(join(folder, "cmdline.txt"), `${board.command_line} ${COMMAND_LINE}\n`);
  const config = await Promise.all(board.config.map((file) => readFile(join(board.folder, file), "utf8")));
  if (config.length > 0) await write(join(folder, "config.txt"), config.join(""));

  const entries = await readdir(join(kernel.root, "usr"), { recursive: true, withFileTypes: true });
  const files = entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  for (const pattern of board.firmware) {
    const found = files.flatMap(
      (path) =>
        relative(kernel.root, path)
          .match(pattern)
          ?.slice(1)
          .map((name) => ({ path, name })) ?? [],
    );
    if (found.length === 0)
      throw new UserError(`The packages for ${board.name} have no file like ${pattern.source}.`);
    for (const { path, name } of found) await copyFile(path, join(folder, name));
  }

  if (!board.device_tree) return;
  const [tree, overlay] = [join(folder, board.device_tree.file), join(folder, "..", "overlay.dtbo")];
  await runProgram("dtc", ["-q", "-@", "-o", overlay, join(board.folder, board.device_tree.overlay)]);
  await runProgram("fdtoverlay", ["-i", tree, "-o", tree, overlay]);
}
