import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describeError, systemCode, UserError } from "./errors.ts";
import { MEGABYTE } from "./files.ts";

export interface ProgramOptions {
  readonly cwd?: string;
  readonly input?: string;
}

export type RunProgram = (name: string, args: readonly string[], options?: ProgramOptions) => Promise<string>;

/** Resolves to what the program printed. No shell reads the arguments. A failure is one line, with the program's own complaint. */
export const runProgram: RunProgram = async (name, args, { cwd, input } = {}) => {
  // Debian keeps the programs for disks out of a user's PATH.
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin`, LC_ALL: "C.UTF-8" };
  const running = promisify(execFile)(name, args, { cwd, env, maxBuffer: 100 * MEGABYTE });
  running.child.stdin?.on("error", () => {}).end(input);
  try {
    return (await running).stdout;
  } catch (error) {
    if (systemCode(error) === "ENOENT") throw new UserError(`${name} is not installed.`);
    throw new UserError(`${name} failed: ${complaintOf(error).replace(/\.$/, "")}.`, { cause: error });
  }
};

/** apt and RAUC mark the cause. Other programs end with it. */
function complaintOf(error: unknown): string {
  const { stderr = "", stdout = "" } = error as { stderr?: string; stdout?: string };
  const lines = (stderr.trim() || stdout.trim()).split("\n");
  return (
    (lines.find((line) => /^(?:E|LastError): /.test(line)) ?? lines.at(-1))?.trim() || describeError(error)
  );
}
