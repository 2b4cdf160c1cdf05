import { existsSync } from "node:fs";
import { link, mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { type Model, ModelStore } from "../../models/index.ts";

const shapeSchema = z.object({
  hidden_size: z.int(),
  intermediate_size: z.int(),
  num_hidden_layers: z.int(),
  vocab_size: z.int(),
});
export type Shape = z.infer<typeof shapeSchema>;

export type Pull = (store: ModelStore, model: Model) => Promise<void>;

/** A model in the two forms that a run needs: its publisher's checkpoint to train, and the toy's GGUF to compare with. */
export class Base {
  readonly model: Model;
  readonly #models: ModelStore;
  readonly #checkpoints: ModelStore;
  readonly #pull: Pull;

  constructor(model: Model, models: ModelStore, cacheFolder: string, pull: Pull) {
    this.model = model;
    this.#models = models;
    this.#checkpoints = new ModelStore(join(cacheFolder, "checkpoints"), cacheFolder);
    this.#pull = pull;
  }

  get folder(): string {
    return join(this.#checkpoints.folder, this.model.id);
  }

  /** The checkpoint's files, by role. */
  get paths(): Record<string, string> {
    const { model } = this;
    return Object.fromEntries(
      Object.entries(model.files).map(([role, file]) => [role, this.#checkpoints.pathOf(model, file)]),
    );
  }

  /** What `fetch` will still write, and where. */
  async stillToFetch(): Promise<{ bytes: number; folder: string }[]> {
    const { model } = this;
    const missing = Object.values(model.files).filter(
      (file) => !existsSync(this.#checkpoints.pathOf(model, file)),
    );
    const hasGguf = (await this.#models.condition(model, "quick")) === "ready";
    return [
      {
        bytes: missing.reduce((sum, file) => sum + ("size" in file ? file.size : 0), 0),
        folder: this.folder,
      },
      { bytes: hasGguf ? 0 : (model.converted?.size ?? 0), folder: this.#models.folder },
    ];
  }

  /** It fetches only the small file that gives it. */
  async shape(): Promise<Shape> {
    const files = Object.entries(this.model.files).filter(([role]) => role === "config");
    await this.#pull(this.#checkpoints, {
      ...this.model,
      converted: undefined,
      files: Object.fromEntries(files),
    });
    return shapeSchema.parse(JSON.parse(await readFile(this.paths.config as string, "utf8")));
  }

  /** Returns the path of its GGUF. */
  async fetch(): Promise<string> {
    const { model } = this;
    await this.#pull(this.#checkpoints, { ...model, converted: undefined });
    if ((await this.#models.condition(model, "quick")) !== "ready") {
      await mkdir(join(this.#models.folder, model.id), { recursive: true });
      // A link spares a second download. Across disks there can be none, and the pull fetches its own.
      for (const file of Object.values(model.files))
        await link(this.#checkpoints.pathOf(model, file), this.#models.pathOf(model, file)).catch(() => {});
      await this.#pull(this.#models, model);
    }
    return (await this.#models.file(model, "weights")).path;
  }
}
