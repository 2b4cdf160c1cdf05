import { existsSync } from "node:fs";
import { type Command, InvalidArgumentError } from "commander";

export const LARGEST_SEED = 2 ** 31 - 1;

/** The toy's own bundle leaves out the folders that only a desk needs, and with them their commands. */
export function isShipped(folder: string): boolean {
  return existsSync(new URL(`../../${folder}`, import.meta.url));
}

export function withProfile(command: Command): Command {
  return command.option("--profile <name>", "device for the toy, small for a quick try", "device");
}

export function configured(parent: Command, name: string): Command {
  return withProfile(parent.command(name)).option(
    "--settings <file>",
    'another settings file than the one that "teddy settings" shows',
  );
}

export function withOwnModels(command: Command): Command {
  return command
    .option("--model <name|file.gguf>", "a chat model, in place of the profile's")
    .option("--voice <name|file.onnx>", "a Piper voice, in place of the setting");
}

export function conversing(parent: Command, name: string): Command {
  return withOwnModels(configured(parent, name)).option(
    "--seed <number>",
    "give the same replies on every run",
    wholeNumber(0, LARGEST_SEED),
  );
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^-?\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}
