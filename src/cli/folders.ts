import { join, resolve } from "node:path";
import envPaths from "env-paths";

export interface Folders {
  readonly settingsFile: string;
  readonly models: string;
  /** The battery's logs. */
  readonly runs: string;
  /** Time used, the clock's correction and the last good settings. */
  readonly state: string;
  /** Only what Teddy can make again, and never anything from a conversation. */
  readonly cache: string;
  /** What a maker signs updates with. */
  readonly updateKey: string;
  readonly curriculum: string;
  /** What signs a curriculum's releases. */
  readonly curriculumKey: string;
  readonly holdoutKey: string;
  readonly recipes: string;
  /** A folder for each fine-tune, with its model and card. */
  readonly training: string;
}

/** The system's usual places, or everything under `TEDDY_HOME`. */
export function findFolders(): Folders {
  const home = process.env.TEDDY_HOME && resolve(process.env.TEDDY_HOME);
  const { config, data, cache } = home
    ? { config: home, data: home, cache: join(home, "cache") }
    : envPaths("teddy", { suffix: "" });
  return {
    settingsFile: join(config, "settings.toml"),
    models: join(data, "models"),
    runs: join(data, "runs"),
    state: join(data, "state"),
    cache,
    updateKey: join(config, "update-key"),
    curriculum: join(data, "curriculum"),
    curriculumKey: join(config, "curriculum.key"),
    holdoutKey: join(config, "holdout.key"),
    recipes: join(config, "recipes"),
    training: join(data, "training"),
  };
}
