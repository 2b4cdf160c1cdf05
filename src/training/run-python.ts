import { spawn } from "node:child_process";
import { once } from "node:events";
import { createWriteStream } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { packagePath, runProgram, sha256Of, systemCode, UserError } from "../common/index.ts";

const RUNNER = packagePath("src/training/runner");
const NO_UV = "Training needs uv. Run: pipx install uv";

export interface PythonRun {
  readonly script: string;
  readonly args: readonly string[];
  /** PyTorch is installed here on first use, from the runner's lock file. */
  readonly cacheFolder: string;
  readonly onLine?: (line: string) => void;
  /** What runs the script, in place of plain Python. */
  readonly launcher?: readonly string[] | undefined;
  readonly env?: Readonly<Record<string, string>>;
  /** Without one, what it says on standard error is shown as it comes. */
  readonly log?: string;
}

export type UvRun = Omit<PythonRun, "script" | "args" | "launcher">;

export function pythonFolder(cacheFolder: string): string {
  return join(cacheFolder, "python");
}

/** It changes with the runner's code and its libraries. */
export async function runnerDigest(): Promise<string> {
  const files = (await readdir(RUNNER)).filter((name) => /\.(?:py|lock)$/.test(name)).sort();
  return sha256Of((await Promise.all(files.map((name) => readFile(join(RUNNER, name), "utf8")))).join());
}

export async function requireUv(): Promise<void> {
  await runProgram("uv", ["--version"]).catch(() => Promise.reject(new UserError(NO_UV)));
}

/** `runPython` would do it too, but then with no word of why it takes so long. */
export function installPython(run: UvRun): Promise<void> {
  return runUv(["sync", "--frozen", "--project", RUNNER], run);
}

/** Runs one of the runner's scripts. */
export function runPython({ script, args, launcher = ["python"], ...run }: PythonRun): Promise<void> {
  return runUv(["run", "--frozen", "--project", RUNNER, ...launcher, join(RUNNER, script), ...args], run);
}

async function runUv(args: readonly string[], run: UvRun): Promise<void> {
  const { cacheFolder, onLine = () => {}, log } = run;
  const child = spawn("uv", args, {
    stdio: ["ignore", "pipe", "pipe"],
    env: {
      ...process.env,
      ...run.env,
      UV_PROJECT_ENVIRONMENT: pythonFolder(cacheFolder),
      PYTHONPYCACHEPREFIX: join(cacheFolder, "python-bytecode"),
      HF_HUB_DISABLE_TELEMETRY: "1",
      TEDDY_PID: String(process.pid),
    },
  });
  let complaint: string | undefined;
  child.stderr.pipe(log ? createWriteStream(log, { flags: "a" }) : process.stderr);
  createInterface(child.stdout).on("line", onLine);
  createInterface(child.stderr).on("line", (line) => {
    if (!/CalledProcessError|ChildFailedError/.test(line))
      complaint = line.match(/(?:^(?:\[\w+\]: )?[\w.]*[Ee]rror|fatal error): (.+)/)?.[1] ?? complaint;
  });
  const [status] = await once(child, "close").catch((error) => {
    throw systemCode(error) === "ENOENT" ? new UserError(NO_UV) : error;
  });
  if (status === 0) return;
  if (!log) throw new UserError("Training failed, for the reason above. Nothing was changed.");
  // Linux kills the largest process when memory runs out, and leaves no message.
  const cause =
    status === 128 + 9 ? "it was killed, as when memory runs out" : (complaint ?? "it gave no reason");
  throw new UserError(`Training failed: ${cause.slice(0, 300).replace(/\.$/, "")}. More is in ${log}.`);
}
