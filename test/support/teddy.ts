import { spawn } from "node:child_process";
import { onTestFinished } from "vitest";
import { packagePath } from "../../src/common/index.ts";

export const TEDDY = [process.execPath, packagePath("dist/cli/main.js")];
/** The small profile with the default settings, whatever the developer's own file says. */
export const SMALL = ["--profile", "small", "--settings", packagePath("data/settings.toml")];

/** Starts a program. `output` fills as it runs, and `ended` gives it with the exit status. */
export function start([program, ...args], { env = {}, cwd = undefined } = {}) {
  const child = spawn(program, args, { env: { ...process.env, ...env }, cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {});
  const ended = new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (status) => resolve({ ...output, status }));
  });
  return { child, output, ended };
}

export function run(command, { input = "", ...options } = {}) {
  const { child, ended } = start(command, options);
  child.stdin.end(input);
  return ended;
}

export function teddy(args, options) {
  return run([...TEDDY, ...args], options);
}

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
export const parseLines = (text) => (text.match(/.+/g) ?? []).map((line) => JSON.parse(line));

/** What bad input must give: status 2, no result, and one line that matches `cause`. */
export function refusal(cause) {
  return {
    status: 2,
    stdout: "",
    stderr: { asymmetricMatch: (text) => /^.+\n$/.test(text) && cause.test(text) },
  };
}
