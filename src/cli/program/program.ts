import { readFileSync } from "node:fs";
import { Command, Option } from "commander";
import { packagePath } from "../../common/index.ts";
import { tell } from "../output.ts";
import { addBatteryCommands } from "./battery.ts";
import { addCurriculumCommands, withCurriculum } from "./curriculum.ts";
import { configured, conversing, isShipped, wholeNumber, withOwnModels } from "./flags.ts";
import { addImageCommands, addSealedCommands } from "./image.ts";
import { addSafetyCommands } from "./safety.ts";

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
    .option("--toy", "run unattended: use the toy's button, light and clock, and live through faults")
    .option("--in <file.wav>", "listen to a recording, and show each turn")
    .option("--out <file.wav>", "with --in: write what the speaker would play")
    .option("--json", "with --in: one JSON line a turn")
    .action(async (options) => (await import("../commands/talk.ts")).talk(options));

  conversing(teddy, "chat")
    .description("type to Teddy, a line a turn")
    .option("--json", "one JSON line a turn")
    .action(async (options) => (await import("../commands/chat.ts")).chat(options));

  configured(teddy, "transcribe")
    .description("show the words in WAV files, as the toy hears them")
    .argument("<files...>")
    .option("--json", "one JSON line a file")
    .action(async (files, options) => (await import("../commands/transcribe.ts")).transcribe(files, options));

  addModelCommands(teddy.command("models").description("fetch and check models"));
  addSafetyCommands(teddy.command("safety").description("run the safety layer on text"));
  addBatteryCommands(teddy.command("battery").description("examine a model, and read the results"));

  withOwnModels(configured(teddy, "bench"))
    .description("time how soon Teddy answers spoken questions, beside a plain pipeline of the same engines")
    .option("--questions <number>", "ask only the first few, for a rough figure", wholeNumber(1, 1000))
    .addOption(new Option("--long", "also hold one conversation of 50 turns").conflicts("questions"))
    .option("--save <folder>", "write the questions and conditions there, for the peer")
    .option("--json", "one JSON line, with every turn")
    .action(async (options) => (await import("../commands/bench.ts")).bench(options));

  if (isShipped("curriculum"))
    addCurriculumCommands(
      teddy.command("curriculum").description("check, review and sign what a model is trained on"),
    );
  if (isShipped("training")) addTrainCommand(teddy);
  if (isShipped("workbench")) addWorkbenchCommand(teddy);
  if (isShipped("firmware-image"))
    addImageCommands(teddy.command("image").description("build what goes onto a toy"));
  addSealedCommands(teddy.command("sealed", { hidden: true }));

  withOwnModels(configured(teddy, "doctor"))
    .description("test the audio, models and memory, and say how to fix what fails")
    .option("--toy", "also test the button, light, thermometer and clock of the reference build")
    .action(async (options) => (await import("../commands/doctor.ts")).doctor(options));

  teddy
    .command("settings")
    .description("check the settings file and print its path; make it if there is none")
    .option("--settings <file>", "another file than the usual one")
    .action(async (options) => (await import("../commands/settings.ts")).settings(options));
  return teddy;
}

function addModelCommands(models: Command): void {
  const load = (): Promise<typeof import("../commands/models.ts")> => import("../commands/models.ts");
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

function addTrainCommand(teddy: Command): void {
  withCurriculum(teddy.command("train"))
    .description("fine-tune a model on a signed curriculum and examine it, or resume that")
    .argument("<recipe>", "a TOML file, or a name such as tiny or teddy-3b")
    .option("--release <folder>", "in place of the recipe's curriculum.folder")
    .option("--trust <file>", "in place of its curriculum.trust")
    .option("--practice", "accept a release that only models or tests have reviewed")
    .option("--check", "only verify the release, and say what memory and disk it needs")
    .option("--fresh", "delete what this very recipe has made, and start again")
    .option("--json", "print the card as one JSON line")
    .action(async (recipe, options) => (await import("../commands/train.ts")).train(recipe, options));
}

function addWorkbenchCommand(teddy: Command): void {
  withCurriculum(teddy.command("workbench"))
    .description("serve local pages on which to rule on battery runs, review the curriculum and train")
    .argument("[logs...]", "runs that are kept outside the usual folder")
    .option("--port <number>", "0 takes any that is free", wholeNumber(0, 65_535), 8339)
    .action(async (logs, options) => (await import("../commands/workbench.ts")).workbench(logs, options));
}
