import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { packagePath, systemCode, UserError } from "../common/index.ts";

export interface PythonRun {
  readonly script: string;
  readonly args: readonly string[];
  /** PyTorch is installed here on first use, from the runner's lock file. */
  readonly cacheFolder: string;
  readonly onLine: (line: string) => void;
}

/** Runs one of the runner's scripts through uv. What it says on standard error is shown as it comes. */
export async function runPython({ script, args, cacheFolder, onLine }: PythonRun): Promise<void> {
  const runner = packagePath("src/training/runner");
  const child = spawn(
    "uv",
    ["run", "--frozen", "--project", runner, "python", join(runner, script), ...args],
    {
      stdio: ["ignore", "pipe", "inherit"],
      env: {
        ...process.env,
        UV_PROJECT_ENVIRONMENT: join(cacheFolder, "python"),
        HF_HUB_DISABLE_TELEMETRY: "1",
      },
    },
  );
  createInterface(child.stdout).on("line", onLine);
  const [status] = await once(child, "close").catch((error) => {
    throw systemCode(error) === "ENOENT" ? new UserError("Training needs uv. Run: pipx install uv") : error;
  });
  if (status !== 0) throw new UserError(`${script} failed, for the reason above. Nothing was changed.`);
}
