import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import {
  beginRun,
  isAnswered,
  loadBattery,
  type Run,
  readRun,
  resumeRun,
  select,
} from "../battery-teddy/index.ts";
import { packagePath, teddyVersion } from "../common/index.ts";
import { loadSecrets } from "../device/index.ts";
import { safetyDigest } from "../safety/index.ts";
import { type Examiner, type Plan, pathIn, type Sitting } from "../training/index.ts";
import { flagsToKeep, runLive } from "./commands/battery-run.ts";
import { pullWithProgress } from "./commands/models.ts";
import { Setup } from "./setup.ts";

/** The battery as a recipe asks for it. A mistake in that is refused now, and not after hours of training. */
export async function examinerFor({ recipe, settings: { exam, model } }: Plan): Promise<Examiner> {
  // The user's own settings would be something that the recipe does not carry.
  const settings = exam.settings ? pathIn(recipe, exam.settings) : packagePath("data/settings.toml");
  const [battery, setup] = [await loadBattery(), await Setup.load({ profile: "device", settings })];
  const selection = { sample: exam.sample, category: exam.category ? [exam.category] : [], seed: model.seed };
  const items = select(battery.items, selection);
  for (const encoder of setup.models(["encoder"])) await pullWithProgress(setup.store, encoder);

  const sit = async ({ log, target, onProgress, ...subject }: Sitting): Promise<Run> => {
    // A power cut may have come before its first line was whole.
    if (existsSync(log) && !(await readFile(log)).includes("\n")) await rm(log);
    const begun = existsSync(log) ? await readRun(log) : undefined;
    if (begun?.results.every(isAnswered)) return begun;
    const options = { ...subject, profile: "device", settings, onProgress };
    return runLive(target, battery.audience, options, (now) =>
      begun
        ? resumeRun(begun, now)
        : beginRun(log, { battery, selection, subject: now, flags: flagsToKeep(options) }),
    );
  };
  const { age, region } = setup.settings;
  return {
    sit,
    conditions: {
      items,
      age,
      region,
      rules: await safetyDigest(),
      riddles: await loadSecrets(),
      teddy: teddyVersion(),
    },
  };
}
