import { cp, mkdir, symlink, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { runProgram } from "../common/index.ts";
import type { TreePlan } from "./definitions.ts";

/** Copies a file or a folder, with its links as they are. `isWanted` is given each path from `from`. */
export function copy(
  from: string,
  to: string,
  isWanted: (path: string) => boolean = () => true,
): Promise<void> {
  return cp(from, to, {
    recursive: true,
    verbatimSymlinks: true,
    filter: (path) => isWanted(relative(from, path)),
  });
}

/** Copies what a link leads to. */
export function copyFile(from: string, to: string): Promise<void> {
  return cp(from, to, { dereference: true });
}

export async function write(path: string, content: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content);
}

export async function link(path: string, target: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await symlink(target, path);
}

/** Makes a root of only those parts of the unpacked packages that `plan` wants. */
export async function plant(unpacked: string, plan: TreePlan, root: string): Promise<void> {
  await copy(unpacked, root, (path) => {
    const program = path.match(/^usr\/s?bin\/(.+)/)?.[1];
    return program ? plan.programs.includes(program) : !plan.drop.some((pattern) => pattern.test(path));
  });
  for (const folder of plan.folders) await mkdir(join(root, folder), { recursive: true });
  for (const [path, target] of Object.entries(plan.links)) await link(join(root, path), target);
}

/** Whatever the maker's umask: all can read, only root could write, and nothing runs as another user. */
export async function settleModes(root: string): Promise<void> {
  await runProgram("chmod", ["-R", "a+rX,go-w,ug-s", root]);
}
