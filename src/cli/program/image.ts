import type { Command } from "commander";
import { configured, withOwnModels, withProfile } from "./flags.ts";

export function addImageCommands(image: Command): void {
  const load = (): Promise<typeof import("../commands/image.ts")> => import("../commands/image.ts");
  const making = (name: string): Command =>
    withOwnModels(withProfile(image.command(name)))
      .option("--key <folder>", "the key for updates, in place of the usual one")
      .option("--out <folder>", "where to write the files", ".");
  making("build")
    .description("make a sealed image to flash to a card")
    .requiredOption("--board <name>", "pi5, pi4 or qemu")
    .option("--region <name>", "required: US, UK, CA, AU, EU or none, for the emergency number")
    .action(async (options) => (await load()).build(options));
  making("update")
    .description("make a signed update for a USB stick; with --model, it carries that model too")
    .action(async (options) => (await load()).update(options));
  image
    .command("runtime")
    .description("make the toy's own folder for an arm64 board that already has a system")
    .option("--out <folder>", "the folder to make", "teddy-arm64")
    .action(async (options) => (await load()).runtime(options));
}

/** What the sealed image's services run. */
export function addSealedCommands(sealed: Command): void {
  const asRoot = (): Promise<typeof import("../commands/upkeep.ts")> => import("../commands/upkeep.ts");
  const load = (): Promise<typeof import("../commands/sealed.ts")> => import("../commands/sealed.ts");
  const tests = (): Promise<typeof import("../commands/self-tests.ts")> =>
    import("../commands/self-tests.ts");
  sealed.command("sticks").action(async () => (await asRoot()).sticks());
  sealed.command("judge-trial").action(async () => (await asRoot()).trial());
  configured(sealed, "say")
    .argument("<announcement>")
    .action(async (name, options) => (await load()).say(name, options));
  configured(sealed, "request")
    .argument("<stick>")
    .action(async (stick, options) => (await load()).request(stick, options));
  configured(sealed, "self-test").action(async (options) => (await tests()).aloud(options));
  configured(sealed, "rehearse").action(async (options) => (await tests()).rehearse(options));
}
