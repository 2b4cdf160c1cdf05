import { existsSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { formatVersion, readToml, table, UserError } from "../common/index.ts";
import { releaseSchema } from "./release.ts";

/** What the build puts in the seal's folder. */
export const SEALED = {
  label: "release.toml",
  /** The manifest's models for hearing, and the encoder. */
  store: "models",
  voice: "voice",
  /** Where the language model's own slot is mounted. */
  language: "language",
  announcements: "announcements",
  /** The scripts' audio. The language model's slot has a cache of its own. */
  cache: "cache",
  /** Holds one empty file, named for why the board started. */
  start: "start",
} as const;

const labelSchema = table({ version: formatVersion(1), release: releaseSchema, profile: z.string() });
export type SealLabel = z.infer<typeof labelSchema>;

export interface SealedModels {
  readonly profile: string;
  readonly model: string;
  readonly voice: string;
}

/** All that a sealed toy runs on, under dm-verity. No flag or setting puts anything else in its place. */
export class Seal {
  readonly release: string;
  readonly models: SealedModels;
  readonly #folder: string;

  /** Undefined on any other system. */
  static async find(folder: string | undefined = process.env.TEDDY_SEAL): Promise<Seal | undefined> {
    if (!folder) return undefined;
    const { release, profile } = await readToml(join(folder, SEALED.label), labelSchema);
    return new Seal(folder, release, {
      profile,
      model: await fileIn(join(folder, SEALED.language), ".gguf"),
      voice: await fileIn(join(folder, SEALED.voice), ".onnx"),
    });
  }

  static async require(): Promise<Seal> {
    const seal = await Seal.find();
    if (seal) return seal;
    throw new UserError("Only the sealed image's own services run this.");
  }

  private constructor(folder: string, release: string, models: SealedModels) {
    this.#folder = folder;
    this.release = release;
    this.models = models;
  }

  /** By the watchdog, with nobody at the switch. */
  get wasRestarted(): boolean {
    return existsSync(this.#restartMark);
  }

  /** Somebody is there, so Teddy need keep silent no longer. */
  forgetRestart(): Promise<void> {
    return rm(this.#restartMark, { force: true });
  }

  get #restartMark(): string {
    return join(this.path("start"), "restarted");
  }

  path(part: keyof typeof SEALED): string {
    return join(this.#folder, SEALED[part]);
  }
}

/** A slot that would not open shows as a missing file, which the toy lives with. */
async function fileIn(folder: string, extension: string): Promise<string> {
  const names = await readdir(folder).catch((): string[] => []);
  return join(folder, names.find((name) => name.endsWith(extension)) ?? `missing${extension}`);
}
