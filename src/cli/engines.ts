import { UserError } from "../common/index.ts";
import { Conversation, loadSecrets, personaFor } from "../device/index.ts";
import {
  type Encoder,
  type EngineFault,
  type Job,
  LlamaModel,
  type LlamaOptions,
  type Model,
  Supervisor,
  startEncoder,
} from "../models/index.ts";
import { Classifier, classifierFiles, Heads, loadSafetyData, Safety } from "../safety/index.ts";
import {
  type Manner,
  startMoonshine,
  startPiper,
  startPorcupine,
  startSilero,
  type Transcriber,
  type Voice,
  type VoiceDetector,
  type WakeWord,
} from "../speech/index.ts";
import { EXIT, tell } from "./output.ts";
import { requireReady, type Setup } from "./setup.ts";

export interface Hearing {
  readonly detector: VoiceDetector;
  readonly transcriber: Transcriber;
}

/** The child has been given a prepared line, and the command goes on, but it has not gone well. */
export function reportFault(fault: Error): void {
  process.exitCode ||= EXIT.fault;
  tell(fault.message);
}

/** Lends `work` the engines for `jobs`, and stops them when it ends. */
export async function withEngines<T>(
  setup: Setup,
  jobs: readonly Job[],
  work: (engines: Engines) => Promise<T>,
): Promise<T> {
  await setup.require(jobs);
  const supervisor = new Supervisor({ patience: setup.settings.patience });
  try {
    return await work(new Engines(setup, supervisor));
  } finally {
    await supervisor.stop();
  }
}

/** Starts each engine that a command asks for, as the setup says. */
export class Engines {
  readonly #setup: Setup;
  readonly #supervisor: Supervisor;

  constructor(setup: Setup, supervisor: Supervisor) {
    this.#setup = setup;
    this.#supervisor = supervisor;
  }

  checkHealth(): Promise<EngineFault[]> {
    return this.#supervisor.checkHealth();
  }

  pids(): number[] {
    return [...this.#supervisor.pids().values()].filter((pid) => pid !== undefined);
  }

  async safety(): Promise<Safety> {
    const heads = await Heads.load();
    if (heads.card.encoder !== (await this.#setup.file("encoder", "weights")).sha256) {
      throw new UserError("The classifier was trained for another encoder. Run: teddy safety train");
    }
    const [data, encoder] = await Promise.all([loadSafetyData(), this.encoder(classifierFiles().weights)]);
    return new Safety(data, new Classifier(encoder, heads), this.#setup.settings.region);
  }

  /** With no adapter, the stock one. */
  async encoder(adapterPath?: string): Promise<Encoder> {
    const weights = await this.#setup.file("encoder", "weights");
    return startEncoder(this.#supervisor, {
      weights,
      tokenizer: await this.#setup.file("encoder", "tokenizer"),
      adapterPath,
    });
  }

  /** Teddy's, unless `options` give another persona. */
  async languageModel(options?: Partial<Omit<LlamaOptions, "weights">>): Promise<LlamaModel> {
    const { settings, folders } = this.#setup;
    const weights = await this.#setup.file("language", "weights");
    const persona = personaFor(settings.age);
    return LlamaModel.start(this.#supervisor, { weights, persona, cacheFolder: folders.cache, ...options });
  }

  async conversation(safety: Safety, seed: number | undefined): Promise<Conversation> {
    const [model, secrets] = await Promise.all([this.languageModel(), loadSecrets()]);
    return new Conversation({
      safety,
      model,
      secrets,
      onFault: reportFault,
      ...(seed !== undefined && { seed }),
    });
  }

  async hearing(): Promise<Hearing> {
    const setup = this.#setup;
    const [detector, transcriber] = await Promise.all([
      startSilero(this.#supervisor, await setup.file("detector", "weights")),
      this.#startTranscriber(),
    ]);
    return { detector, transcriber };
  }

  async voice(manner: Manner = { pace: this.#setup.settings.pace }): Promise<Voice> {
    const weights = await this.#setup.file("voice", "weights");
    const config = await this.#setup.file("voice", "config");
    return startPiper(this.#supervisor, { weights, config }, manner);
  }

  /** For whatever listens to the voice and must give the same verdict each time. */
  steadyVoice(): Promise<Voice> {
    return this.voice({ pace: this.#setup.settings.pace, isSteady: true });
  }

  /** All of the manifest's, whichever the settings name. */
  async everyVoice(): Promise<Voice[]> {
    const { manifest, store } = this.#setup;
    const models = manifest.models.filter(({ job }) => job === "voice");
    await requireReady(store, models);
    const start = async (model: Model): Promise<Voice> =>
      startPiper(this.#supervisor, {
        weights: await store.file(model, "weights"),
        config: await store.file(model, "config"),
      });
    return Promise.all(models.map(start));
  }

  async porcupine(): Promise<WakeWord> {
    const accessKey = process.env.PICOVOICE_ACCESS_KEY;
    const keywordPath = this.#setup.settings.porcupine.keyword;
    if (accessKey && keywordPath) return startPorcupine(this.#supervisor, { accessKey, keywordPath });
    throw new UserError(
      'Porcupine needs porcupine.keyword in the settings and a key in PICOVOICE_ACCESS_KEY. Wake "phrase" needs neither.',
    );
  }

  async #startTranscriber(): Promise<Transcriber> {
    return startMoonshine(this.#supervisor, {
      encoder: await this.#setup.file("transcriber", "encoder"),
      decoder: await this.#setup.file("transcriber", "decoder"),
      tokenizer: await this.#setup.file("transcriber", "tokenizer"),
    });
  }
}
