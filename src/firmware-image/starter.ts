import { existsSync } from "node:fs";
import { join } from "node:path";
import { runProgram } from "../common/index.ts";
import { PARTITIONS } from "./card.ts";
import { type Board, IMAGE_DATA, type Userland } from "./definitions.ts";
import { copyDrivers, type Kernel } from "./kernel.ts";
import { copy, plant, settleModes, write } from "./trees.ts";

export interface StarterParts {
  readonly plan: Userland["starter"];
  readonly board: Board;
  /** The root of its unpacked packages. */
  readonly programs: string;
  readonly kernel: Kernel;
  readonly settingsFile: string;
}

/** Builds the initramfs in `root`, and packs it as `archive`. All that is particular to a board is in it. */
export async function packStarter(parts: StarterParts, root: string, archive: string): Promise<void> {
  const { plan, board } = parts;
  await plant(parts.programs, plan, root);
  await copy(join(IMAGE_DATA, "init"), join(root, "init"));
  for (const file of ["etc/fw_env.config", "etc/first-record"])
    await copy(join(IMAGE_DATA, "root", file), join(root, file));

  const forRun = join(root, "for-run");
  if (existsSync(join(board.folder, "run"))) await copy(join(board.folder, "run"), forRun);
  const earlyModules = [...board.early_modules, ...plan.early_modules];
  const facts = {
    CARD: board.card,
    PARTITIONS: PARTITIONS.map(({ name }) => name).join(" "),
    EARLY_MODULES: earlyModules.join(" "),
    BUTTON_KEY: board.button_key,
  };
  await write(
    join(forRun, "teddy/board/facts"),
    Object.entries(facts)
      .map(([name, value]) => `${name}='${value}'\n`)
      .join(""),
  );
  await write(join(forRun, "teddy/board/first-settings.toml"), parts.settingsFile);
  await copyDrivers(parts.kernel, [...earlyModules, ...plan.modules, ...board.modules], root);

  await settleModes(root);
  const files = (await runProgram("find", ["."], { cwd: root })).trim();
  await runProgram("cpio", ["--create", "--format=newc", "--owner=0:0", "--quiet", "-O", archive], {
    cwd: root,
    input: `${files}\n`,
  });
}
