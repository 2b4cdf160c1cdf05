import { EngineFault } from "../supervision/supervisor.ts";
import type { CUT_SHORT, DraftRequest, Exchange, LanguageModel } from "./language-model.ts";

const RETRY_MS = 60_000;

/** A model that loads in its own time, so that nothing else waits for it. Until it has, every draft is a fault. */
export class LateModel implements LanguageModel {
  /** Resolves when the first try has succeeded or failed. */
  readonly tried: Promise<void>;
  readonly #load: () => Promise<LanguageModel>;
  #model: LanguageModel | undefined;

  /** `onFailure` is told of the first failure only. It keeps trying for as long as the process lives. */
  constructor(load: () => Promise<LanguageModel>, onFailure: (error: Error) => void) {
    this.#load = load;
    this.tried = this.#try().catch(onFailure);
  }

  get isLoaded(): boolean {
    return this.#model !== undefined;
  }

  draft(request: DraftRequest, signal: AbortSignal): AsyncIterable<string | typeof CUT_SHORT> {
    if (this.#model) return this.#model.draft(request, signal);
    throw new EngineFault("A fault in the language model: it has not loaded.");
  }

  async keepOnly(history: readonly Exchange[], heardSoFar?: string): Promise<void> {
    await this.#model?.keepOnly(history, heardSoFar);
  }

  async #try(): Promise<void> {
    try {
      this.#model = await this.#load();
    } catch (error) {
      setTimeout(() => this.#try().catch(() => {}), RETRY_MS).unref();
      throw error;
    }
  }
}
