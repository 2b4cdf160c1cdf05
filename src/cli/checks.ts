import { stat } from "node:fs/promises";
import { totalmem } from "node:os";
import { describeError, formatBytes, MEGABYTE, UserError } from "../common/index.ts";
import { inspectPart, partPaths } from "../device/index.ts";
import { JOBS } from "../models/index.ts";
import { inspectSeal } from "../sealed/index.ts";
import { SystemMicrophone } from "../speech/index.ts";
import { hearOwnVoice, listenBriefly, playChime } from "./audio-checks.ts";
import { withEngines } from "./engines.ts";
import { EXIT, print, showStatus } from "./output.ts";
import type { Setup } from "./setup.ts";

/** What the whole toy holds besides the language model's weights. */
const OTHER_MEMORY = 1300 * MEGABYTE;

/** It resolves to what it found, or throws the cause and the fix. */
export type Check = (setup: Setup) => Promise<string>;
export type Checks = Readonly<Record<string, Check>>;

export const CHECKS = {
  async settings({ settings: { age, region, wake } }) {
    const caution =
      region === "none" ? '. Teddy gives no emergency number until you set one: run "teddy settings"' : "";
    return `age ${age}, wake by ${wake}, region ${region}${caution}`;
  },

  async microphone({ settings }) {
    const peak = await listenBriefly(new SystemMicrophone(settings.audio.microphone));
    if (peak > 0) return `it hears the room, at ${Math.round(20 * Math.log10(peak))} dB`;
    throw new UserError(
      "It sends only silence. Unmute it, allow this terminal to use it, or set audio.microphone.",
    );
  },

  async speaker({ settings }) {
    await playChime(settings.audio.speaker);
    return "it played a chime";
  },

  async models(setup) {
    for (const model of setup.models()) await setup.store.condition(model, "full");
    await setup.require(JOBS);
    return "each has the right SHA-256";
  },

  async memory(setup) {
    await setup.require(["language"]);
    const needed = (await stat((await setup.file("language", "weights")).path)).size + OTHER_MEMORY;
    const present = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
    const finding = `Teddy needs about ${formatBytes(needed)}, and this machine has ${formatBytes(present)}`;
    if (present >= needed) return finding;
    throw new UserError(`${finding}. Use --profile small, or a smaller --model.`);
  },

  speech: (setup) =>
    withEngines(setup, ["voice", "detector", "transcriber"], async (engines) => {
      await hearOwnVoice(...(await Promise.all([engines.steadyVoice(), engines.hearing()])));
      return "the recogniser understood the voice";
    }),

  "language model": (setup) =>
    withEngines(setup, ["language"], async (engines) => {
      const model = await engines.languageModel();
      const request = { history: [], heard: "What does a cow say?", replySoFar: "" };
      const startedAt = performance.now();
      for await (const _ of model.draft(request, new AbortController().signal)) {
        return `its first word came in ${Math.round(performance.now() - startedAt)} ms`;
      }
      throw new UserError("It loads, but says nothing. Choose an instruct or chat model.");
    }),
} satisfies Checks;

/** All that `setup` has to check. */
export function checksFor(setup: Setup, isToy: boolean): Checks {
  const parts = Object.entries(partPaths(setup.settings.body, isToy)).map(([part, path]) => [
    part.replace("_", " "),
    () => inspectPart(part, path).then(() => `it is at ${path}`),
  ]);
  return { ...CHECKS, ...Object.fromEntries(parts), ...(setup.seal && { seal: () => inspectSeal() }) };
}

/** Prints a line for each, and resolves to the names of those that failed. */
export async function runChecks(checks: Checks, setup: Setup): Promise<string[]> {
  const failed: string[] = [];
  for (const [name, check] of Object.entries(checks)) {
    showStatus(`Testing the ${name}...`);
    const line = await check(setup).then(
      (finding) => `ok    ${name}: ${finding}`,
      (error) => {
        failed.push(name);
        return `FAIL  ${name}: ${describeError(error)}`;
      },
    );
    showStatus("");
    print(line);
  }
  if (failed.length > 0) process.exitCode = EXIT.checkFailed;
  return failed;
}
