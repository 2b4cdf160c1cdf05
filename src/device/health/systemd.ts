import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { attempt } from "../../common/index.ts";

const PATIENCE_MS = 10_000;

type State = "READY=1" | "WATCHDOG=1" | `WATCHDOG_USEC=${number}`;

/** Tells systemd, if it started Teddy. Node has no datagram sockets of this kind, so systemd's own program does. */
export async function notifySystemd(...states: State[]): Promise<void> {
  if (!process.env.NOTIFY_SOCKET) return;
  await attempt("run systemd-notify", () =>
    promisify(execFile)("systemd-notify", states, { timeout: PATIENCE_MS }),
  );
}

/** Says that Teddy has started, and gives systemd's watchdog the same patience as the engines. */
export function notifyReady(patience: number): Promise<void> {
  const limit = Number(process.env.WATCHDOG_USEC) * patience;
  return limit && patience > 1
    ? notifySystemd("READY=1", `WATCHDOG_USEC=${limit}`)
    : notifySystemd("READY=1");
}

/** False if the service has already started since the power came on. It leaves a mark in memory to know that by. */
export async function isFirstStart(): Promise<boolean> {
  const folder = process.env.RUNTIME_DIRECTORY;
  if (!folder) return true;
  return writeFile(join(folder, "started"), "", { flag: "wx" }).then(
    () => true,
    () => false,
  );
}

/** How often systemd's watchdog should be fed, which is several times within its limit. */
export function watchdogIntervalMs(): number {
  return Number(process.env.WATCHDOG_USEC) / 1000 / 4 || Number.POSITIVE_INFINITY;
}
