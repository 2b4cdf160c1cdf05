import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { UserError } from "../common/index.ts";

type Read = (path: string) => Promise<string>;

/** Each is asked of the kernel from inside a service, so it is what holds, and not what was configured. */
const PROMISES: Readonly<Record<string, (read: Read, root: string) => Promise<boolean>>> = {
  "a read-only root under dm-verity": async (read) =>
    /^\/dev\/mapper\/system \/ erofs ro,/m.test(await read("proc/mounts")),
  "no writable place that can run a program": async (read) =>
    (await read("proc/mounts"))
      .match(/^\S+ \/(?:var\/lib\/teddy|media\/\w+) .*/gm)
      ?.every((mount) => mount.includes("noexec")) ?? false,
  "no privileges": async (read) =>
    /^Uid:\t[1-9].*^CapBnd:\t0+$.*^NoNewPrivs:\t1$/ms.test(await read("proc/self/status")),
  "no network": async (read) => (await read("proc/self/net/dev")).match(/^ *[\w.-]+:/gm)?.length === 1,
  "no radio driver": async (_, root) =>
    !(await readdir(join(root, "sys/module"))).some((name) => /^(?:cfg80211|bluetooth)$/.test(name)),
  "no swap": async (read) => (await read("proc/swaps")).trim().split("\n").length === 1,
  "no core dumps": async (read) => /^Max core file size +0 +0 /m.test(await read("proc/self/limits")),
  "the watchdog on": async (read) => (await read("sys/class/watchdog/watchdog0/state")).trim() === "active",
};

/** Resolves to what it found, or throws the first promise of the seal that is broken. */
export async function inspectSeal(root = "/"): Promise<string> {
  const read: Read = (path) => readFile(join(root, path), "utf8");
  for (const [promise, holds] of Object.entries(PROMISES)) {
    if (!(await holds(read, root).catch(() => false)))
      throw new UserError(`It should have ${promise}. Flash the card again.`);
  }
  return Object.keys(PROMISES).join(", ");
}
