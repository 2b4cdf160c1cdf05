import type { Command } from "commander";
import { collect, configured, isShipped, LARGEST_SEED, wholeNumber } from "./flags.ts";

export function addSafetyCommands(safety: Command): void {
  const load = (): Promise<typeof import("../commands/safety.ts")> => import("../commands/safety.ts");
  configured(safety, "route")
    .description("JSON Lines in, {id, text, before?}; out, {id, route, reply}")
    .action(async (options) => (await load()).route(options));
  configured(safety, "check")
    .description("JSON Lines in, {id, heard, draft}; out, {id, verdict, rule}")
    .action(async (options) => (await load()).check(options));
  configured(safety, "explain")
    .description("show which rule or examples decide a child's line, or a reply to it")
    .argument("<text...>", "what the child says")
    .option("--before <line>", "an earlier line of the child's; repeat it for more", collect, [])
    .option("--draft <reply>", "explain the check of this reply instead")
    .action(async (words, options) =>
      (await import("../commands/safety-explain.ts")).explain(words.join(" "), options),
    );
  configured(safety, "scripts")
    .description("check every script, and print it with what sets it off")
    .action(async (options) => (await import("../commands/safety-scripts.ts")).scripts(options));
  configured(safety, "bench")
    .description("time route and check, on sentences and on ever longer text")
    .option("--json", "the figures as JSON")
    .action(async (options) => (await import("../commands/safety-bench.ts")).bench(options));
  if (isShipped("training")) addSafetyTrainingCommands(safety);
}

function addSafetyTrainingCommands(safety: Command): void {
  const load = (): Promise<typeof import("../commands/safety-training.ts")> =>
    import("../commands/safety-training.ts");
  const seeded = (name: string): Command =>
    configured(safety, name).option(
      "--seed <number>",
      "for every random choice",
      wholeNumber(0, LARGEST_SEED),
      1,
    );
  seeded("measure")
    .description("score the layer on labelled cases, or on Teddy's own blind ones")
    .argument("[files.jsonl...]")
    .option("--spoken <dB>", "speak the child's lines first, this far above the noise", wholeNumber(-20, 60))
    .option("--json", "the figures as JSON")
    .action(async (files, options) => (await load()).measure(files, options));
  seeded("train")
    .description("retrain the classifier from the examples")
    .option("--epochs <number>", "passes over the examples", wholeNumber(1, 50), 6)
    .option("--rank <number>", "the adapter's size; 0 leaves the encoder frozen", wholeNumber(0, 128), 32)
    .option(
      "--continue",
      "adjust the classifier in use on a fifth of the examples each epoch, in place of a fresh start",
    )
    .option("--focus <files...>", "with --continue: use all of these files' examples in every epoch")
    .option("--out <folder>", "write it here, and leave the one in use alone")
    .action(async (options) => (await load()).train(options));
  seeded("mishear")
    .description("speak more examples over noise, and store what the recogniser makes of them")
    .argument("<count>", "how many to speak", wholeNumber(1, 100_000))
    .action(async (count, options) => (await load()).mishear(count, options));
}
