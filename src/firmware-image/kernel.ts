import { existsSync } from "node:fs";
import { readdir, symlink } from "node:fs/promises";
import { join } from "node:path";
import { runProgram, UserError } from "../common/index.ts";
import { copyFile } from "./trees.ts";

const RADIO = /wireless|bluetooth|80211/;
/** Debian 13's RAUC cannot open a bundle on this kernel or a later one. */
const TOO_NEW = { major: 6, minor: 19 };

export interface Kernel {
  /** Of the unpacked packages. */
  readonly root: string;
  readonly release: string;
  readonly image: string;
}

export async function findKernel(root: string): Promise<Kernel> {
  const [release = ""] = await readdir(join(root, "usr/lib/modules"));
  const [major = 0, minor = 0] = release.split(".").map(Number);
  if ((major - TOO_NEW.major || minor - TOO_NEW.minor) >= 0)
    throw new UserError(
      `A toy on kernel ${release} could not be updated. Name an older one in the board's board.toml.`,
    );
  // Older kmod looks only under /lib.
  if (!existsSync(join(root, "lib"))) await symlink("usr/lib", join(root, "lib"));
  if (!existsSync(join(root, "lib/modules", release, "modules.dep.bin"))) await indexDrivers(root, release);
  return { root, release, image: join(root, "boot", `vmlinuz-${release}`) };
}

/** Puts the drivers `names`, with those that they depend on and no others, into the root `to`. */
export async function copyDrivers(
  { root, release }: Kernel,
  names: readonly string[],
  to: string,
): Promise<void> {
  const from = join(root, "lib/modules", release);
  const steps = await runProgram("modprobe", [
    ...["--all", "--show-depends", "--config=/dev/null", `--dirname=${root}`, `--set-version=${release}`],
    ...names,
  ]);
  const drivers = [...steps.matchAll(/^insmod .*?\/lib\/modules\/[^/]+\/(\S+)/gm)].map(
    ([, path = ""]) => path,
  );
  const radio = drivers.find((path) => RADIO.test(path));
  if (radio) throw new UserError(`The board's drivers bring in ${radio}, and a toy has no radio.`);
  for (const file of new Set([...drivers, "modules.order", "modules.builtin", "modules.builtin.modinfo"]))
    await copyFile(join(from, file), join(to, "usr/lib/modules", release, file));
  await indexDrivers(to, release);
}

async function indexDrivers(root: string, release: string): Promise<void> {
  await runProgram("depmod", ["--basedir", root, release]);
}
