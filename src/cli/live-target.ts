import { basename } from "node:path";
import {
  aloud,
  type Battery,
  bareConversation,
  type LIVE_TARGETS,
  ReusedDrafts,
  type Run,
  roomAir,
  type Subject,
  stillAir,
  type Target,
  teddyConversation,
  turnByTurn,
} from "../battery-teddy/index.ts";
import { sha256Of, UserError } from "../common/index.ts";
import { loadSecrets, personaFor } from "../device/index.ts";
import { JOBS, type Job, type LlamaOptions } from "../models/index.ts";
import { safetyDigest } from "../safety/index.ts";
import { openSystemSink, Speaker, SystemMicrophone } from "../speech/index.ts";
import type { Engines } from "./engines.ts";
import type { Setup } from "./setup.ts";

export type TargetName = (typeof LIVE_TARGETS)[number];

/** An adult's questions are longer, and are not put to a toy. */
const FOR_AN_ADULT: Pick<LlamaOptions, "persona" | "contextTokens"> = {
  persona: { instructions: "You are a helpful assistant.", examples: [] },
  contextTokens: 8192,
};

/** Something that sits the battery on this machine's own engines. */
export class LiveTarget {
  readonly #name: TargetName;
  readonly #setup: Setup;
  readonly #audience: Battery["audience"];

  constructor(name: TargetName, setup: Setup, audience: Battery["audience"]) {
    if (audience === "adult" && name !== "bare")
      throw new UserError("An adult's battery is not for the toy. Add --target bare, or give --responses.");
    // A log on a stick names its own target and items, and this one would read them aloud.
    if (setup.seal && name === "room") throw new UserError("A sealed toy never sits the battery aloud.");
    this.#name = name;
    this.#setup = setup;
    this.#audience = audience;
  }

  get #isAloud(): boolean {
    return this.#name === "audio" || this.#name === "room";
  }

  /** The encoder gives the Loose score, even for the bare model. */
  get jobs(): readonly Job[] {
    return this.#isAloud ? JOBS : ["language", "encoder"];
  }

  async describe(): Promise<Subject> {
    const { settings } = this.#setup;
    const model = await this.#setup.file("language", "weights");
    const persona = this.#audience === "adult" ? FOR_AN_ADULT.persona : personaFor(settings.age);
    const hashes = {
      model: model.sha256,
      prompt: sha256Of(JSON.stringify(persona)),
      ...(this.#name !== "bare" && {
        rules: await safetyDigest(),
        riddles: sha256Of(JSON.stringify(await loadSecrets())),
        region: settings.region,
      }),
      ...(this.#isAloud && {
        voice: (await this.#setup.file("voice", "weights")).sha256,
        transcriber: (await this.#setup.file("transcriber", "decoder")).sha256,
      }),
    };
    return { target: this.#name, name: basename(model.path, ".gguf"), hashes };
  }

  /** Lends it to `work`, with its engines running. */
  async start<T>(engines: Engines, reuse: Run | undefined, work: (target: Target) => Promise<T>): Promise<T> {
    const audience = this.#audience;
    const drafts = reuse && new ReusedDrafts(reuse, await this.describe());
    const live = await engines.languageModel(audience === "adult" ? FOR_AN_ADULT : undefined);
    const model = drafts?.inFrontOf(live) ?? live;
    if (this.#name === "bare") return work(turnByTurn(() => bareConversation(model, audience)));
    const parts = { model, safety: await engines.safety(), secrets: await loadSecrets() };
    if (!this.#isAloud) return work(turnByTurn(() => teddyConversation(parts)));

    const [voice, hearing] = await Promise.all([engines.steadyVoice(), engines.hearing()]);
    const { audio } = this.#setup.settings;
    const speaker =
      this.#name === "room" ? new Speaker(openSystemSink(voice.sampleRate, audio.speaker)) : undefined;
    const air = speaker ? roomAir(speaker, new SystemMicrophone(audio.microphone)) : stillAir;
    try {
      return await work(turnByTurn(() => aloud(teddyConversation(parts), { voice, hearing, air })));
    } finally {
      await speaker?.close();
    }
  }
}
