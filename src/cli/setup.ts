import { existsSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../common/index.ts";
import {
  DEFAULT_SETTINGS,
  isVoiceFile,
  readSettings,
  type Settings,
  type SettingsTrial,
  withLastGood,
} from "../device/index.ts";
import { JOBS, type Job, type LocalFile, Manifest, type Model, ModelStore } from "../models/index.ts";
import { refuseUnsealed, Seal } from "../sealed/index.ts";
import { type Folders, findFolders } from "./folders.ts";

export interface SetupOptions {
  readonly profile: string;
  readonly settings?: string;
  readonly model?: string;
  readonly voice?: string;
}

/** What the flags, the settings and the manifest together say to run. */
export class Setup {
  readonly folders: Folders;
  readonly settings: Settings;
  readonly manifest: Manifest;
  readonly store: ModelStore;
  /** Only on the sealed image. */
  readonly seal: Seal | undefined;
  readonly #profile: string;
  /** For each job, a model of the manifest, or the path of a maker's own. */
  readonly #choices: Readonly<Record<Job, Model | string>>;

  static async load(options: SetupOptions): Promise<Setup> {
    const folders = findFolders();
    const path = options.settings ?? folders.settingsFile;
    const hasSettings = options.settings !== undefined || existsSync(path);
    const settings = hasSettings ? await readSettings(path) : DEFAULT_SETTINGS;
    return new Setup(options, folders, settings, await Manifest.load(), await Seal.find());
  }

  /** Runs a toy with the first settings that it can start with. */
  static async forToy<T>(
    options: SetupOptions,
    run: (setup: Setup, trial: SettingsTrial) => Promise<T>,
  ): Promise<T> {
    const [folders, manifest, seal] = [findFolders(), await Manifest.load(), await Seal.find()];
    const lastGood = join(folders.state, "last-good-settings.toml");
    return withLastGood(options.settings ?? folders.settingsFile, lastGood, (settings, trial) =>
      run(new Setup(options, folders, settings, manifest, seal), trial),
    );
  }

  private constructor(
    flags: SetupOptions,
    folders: Folders,
    settings: Settings,
    manifest: Manifest,
    seal: Seal | undefined,
  ) {
    if (seal) refuseUnsealed(settings);
    const options = seal?.models ?? flags;
    this.seal = seal;
    this.folders = folders;
    this.settings = settings;
    this.manifest = manifest;
    this.store = new ModelStore(seal?.path("store") ?? folders.models, folders.cache);
    this.#profile = options.profile;
    const profile = manifest.profile(options.profile);
    const voice = options.voice ?? settings.voice ?? profile.voice.id;
    this.#choices = {
      ...profile,
      language:
        manifest.models.find(({ id, job }) => job === "language" && id === options.model) ??
        options.model ??
        profile.language,
      voice: isVoiceFile(voice) ? voice : manifest.model("voice", voice),
    };
  }

  /** The manifest's models that do `jobs`. */
  models(jobs: readonly Job[] = JOBS): Model[] {
    return jobs.map((job) => this.#choices[job]).filter((choice) => typeof choice !== "string");
  }

  /** Refuses, before anything is started, if a model for one of `jobs` is missing or damaged. */
  require(jobs: readonly Job[]): Promise<void> {
    const profile = this.manifest.profile(this.#profile);
    // Otherwise the fix names the models, so that nobody fetches gigabytes for nothing.
    const isWhole = jobs.includes("language") && JOBS.every((job) => this.#choices[job] === profile[job]);
    return requireReady(this.store, this.models(jobs), isWhole ? `--profile ${this.#profile}` : undefined);
  }

  file(job: Job, role: string): Promise<LocalFile> {
    const choice = this.#choices[job];
    if (typeof choice !== "string") return this.store.file(choice, role);
    // Piper keeps a voice's settings beside it, under the same name.
    return this.store.ownFile(role === "config" ? `${choice}.json` : choice);
  }
}

export async function requireReady(
  store: ModelStore,
  models: readonly Model[],
  toPull: string = models.map(({ id }) => id).join(" "),
): Promise<void> {
  for (const model of models) {
    const condition = await store.condition(model, "quick");
    if (condition !== "ready")
      throw new UserError(`The model ${model.id} is ${condition}. Run: teddy models pull ${toPull}`);
  }
}
