import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { packagePath, runProgram, UserError } from "../../src/common/index.ts";
import { SealedSystem } from "../../src/sealed/index.ts";
import { scratchFolder } from "./scratch.ts";

export function put(path, content = "") {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/**
 * A board whose boot record is kept by the real programs, in a file. Every other program is only noted, unless
 * `answers` has a function for how its command line starts.
 */
export function fakeSystem(answers = {}) {
  const root = scratchFolder();
  const record = put(join(root, "record"), Buffer.alloc(0x2000));
  const config = put(join(root, "fw_env.config"), `${record} 0 0x1000\n${record} 0x1000 0x1000\n`);
  const [commands, log] = [[], []];
  const run = async (name, args) => {
    if (name.startsWith("fw_")) {
      const real = args.map((arg) => (arg.startsWith("/etc/") ? packagePath(`data/image/root${arg}`) : arg));
      return runProgram(name, ["--config", config, ...real]);
    }
    const command = [name, ...args].join(" ").replaceAll(root, "");
    commands.push(command);
    return Object.entries(answers).find(([start]) => command.startsWith(start))?.[1](args.at(-1)) ?? "";
  };
  return { system: new SealedSystem(run, (line) => log.push(line), root), commands, log, record };
}

export const fails = (message) => () => Promise.reject(new UserError(message));
