import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { stringify } from "smol-toml";
import { z } from "zod";
import { attempt, formatVersion, readToml, table, UserError, writeAtomically } from "../../common/index.ts";
import { Digests } from "./digests.ts";
import { type Fingerprint, fingerprintShape, type Model, type ModelFile } from "./manifest.ts";

const pinSchema = table({ version: formatVersion(1), revision: z.string(), ...fingerprintShape });

/** One exact file of one exact revision. */
export interface Pin extends Fingerprint {
  readonly revision: string;
}

/** A file on this machine whose bytes are known. */
export interface LocalFile {
  readonly path: string;
  readonly sha256: string;
}

export type Condition = "ready" | "missing" | "damaged";

/** `quick` trusts the last hash of a file that has not been touched since. `full` reads every byte. */
export type Scrutiny = "quick" | "full";

/** The files that an engine loads, by role. */
export function filesInUse(model: Model): Readonly<Record<string, ModelFile>> {
  return model.converted ? { weights: model.converted } : model.files;
}

/** The folder of downloaded models. It never touches the network. */
export class ModelStore {
  readonly folder: string;
  readonly #digests: Digests;

  constructor(folder: string, cacheFolder: string) {
    this.folder = folder;
    this.#digests = new Digests(join(cacheFolder, "digests"));
  }

  pathOf(model: Model, file: ModelFile): string {
    return join(this.folder, model.id, basename(file.path));
  }

  /** What `file` must be: by the manifest, or else by what the hub said at the first pull. */
  async pinOf(model: Model, file: ModelFile): Promise<Pin | undefined> {
    if ("sha256" in file) return { revision: model.source.revision, size: file.size, sha256: file.sha256 };
    const path = this.#pinPath(model, file);
    return existsSync(path) ? readToml(path, pinSchema) : undefined;
  }

  recordPin(model: Model, file: ModelFile, pin: Pin): Promise<void> {
    return writeAtomically(this.#pinPath(model, file), stringify({ version: 1, ...pin }));
  }

  async fileCondition(model: Model, file: ModelFile, scrutiny: Scrutiny): Promise<Condition> {
    const path = this.pathOf(model, file);
    const pin = await this.pinOf(model, file);
    if (!pin || !existsSync(path)) return "missing";
    return attempt(`read ${path}`, async () => {
      if ((await stat(path)).size !== pin.size) return "damaged";
      const digest = await (scrutiny === "full" ? this.#digests.compute(path) : this.#digests.recall(path));
      return digest === pin.sha256 ? "ready" : "damaged";
    });
  }

  async condition(model: Model, scrutiny: Scrutiny): Promise<Condition> {
    for (const file of Object.values(filesInUse(model))) {
      const condition = await this.fileCondition(model, file, scrutiny);
      if (condition !== "ready") return condition;
    }
    return "ready";
  }

  /** One file of a model that is `ready`. */
  file(model: Model, role: string): Promise<LocalFile> {
    const file = filesInUse(model)[role];
    if (!file) throw new UserError(`The manifest gives ${model.id} no ${role} file.`);
    return this.ownFile(this.pathOf(model, file));
  }

  /** Any file, such as a maker's own model. */
  ownFile(path: string): Promise<LocalFile> {
    return attempt(`read ${path}`, async () => ({ path, sha256: await this.#digests.recall(path) }));
  }

  #pinPath(model: Model, file: ModelFile): string {
    return `${this.pathOf(model, file)}.pin.toml`;
  }
}
