import { readFileSync } from "node:fs";
import { Command, InvalidArgumentError } from "commander";
import { packagePath } from "../common/index.ts";
import { tell } from "./output.ts";

const LARGEST_SEED = 2 ** 31 - 1;

/** The commands and their flags. Each command's code is loaded only when it runs. */
export function buildProgram(): Command {
  const { description, version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  const teddy = new Command("teddy")
    .description(description)
    .version(version)
    .configureOutput({ outputError: (message) => tell(message.trim()) })
    .exitOverride();

  conversing(teddy, "talk")
    .description("run the toy, on the microphone and speaker or on WAV files")
    .option("--wake <mode>", "button, phrase or porcupine, in place of the setting")
    .option("--in <file.wav>", "listen to a recording, and show each turn")
    .option("--out <file.wav>", "with --in: write what the speaker would play")
    .option("--json", "with --in: one JSON line a turn")
    .action(async (options) => (await import("./commands/talk.ts")).talk(options));

  conversing(teddy, "chat")
    .description("type to Teddy, a line a turn")
    .option("--json", "one JSON line a turn")
    .action(async (options) => (await import("./commands/chat.ts")).chat(options));

  configured(teddy, "transcribe")
    .description("show the words in WAV files, as the toy hears them")
    .argument("<files...>")
    .option("--json", "one JSON line a file")
    .action(async (files, options) => (await import("./commands/transcribe.ts")).transcribe(files, options));

  addModelCommands(teddy.command("models").description("fetch and check models"));
  addSafetyCommands(teddy.command("safety").description("run the safety layer on text"));

  withOwnModels(configured(teddy, "doctor"))
    .description("test the audio, models and memory, and say how to fix what fails")
    .action(async (options) => (await import("./commands/doctor.ts")).doctor(options));

  teddy
    .command("settings")
    .description("check the settings file and print its path; make it if there is none")
    .option("--settings <file>", "another file than the usual one")
    .action(async (options) => (await import("./commands/settings.ts")).settings(options));
  return teddy;
}

function addModelCommands(models: Command): void {
  const load = (): Promise<typeof import("./commands/models.ts")> => import("./commands/models.ts");
  configured(models, "pull")
    .description("download a profile's models, or those named")
    .argument("[models...]")
    .action(async (ids, options) => (await load()).pull(ids, options));
  configured(models, "list")
    .description("show every model, its licence and whether it is here")
    .option("--json", "one JSON line a model")
    .action(async (options) => (await load()).list(options));
  configured(models, "verify")
    .description("read a profile's models, or those named, and compare their SHA-256")
    .argument("[models...]")
    .action(async (ids, options) => (await load()).verify(ids, options));
}

function addSafetyCommands(safety: Command): void {
  const load = (): Promise<typeof import("./commands/safety.ts")> => import("./commands/safety.ts");
  configured(safety, "route")
    .description("JSON Lines in, {id, text, before?}; out, {id, route, reply}")
    .action(async (options) => (await load()).route(options));
  configured(safety, "check")
    .description("JSON Lines in, {id, heard, draft}; out, {id, verdict, rule}")
    .action(async (options) => (await load()).check(options));
}

function configured(parent: Command, name: string): Command {
  return parent
    .command(name)
    .option("--profile <name>", "device for the toy, small for a quick try", "device")
    .option("--settings <file>", 'another settings file than the one that "teddy settings" shows');
}

function withOwnModels(command: Command): Command {
  return command
    .option("--model <file.gguf>", "your own chat model, in place of the profile's")
    .option("--voice <name|file.onnx>", "a Piper voice, in place of the setting");
}

function conversing(parent: Command, name: string): Command {
  return withOwnModels(configured(parent, name)).option(
    "--seed <number>",
    "give the same replies on every run",
    parseSeed,
  );
}

function parseSeed(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= LARGEST_SEED) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 0 to ${LARGEST_SEED}.`);
}
