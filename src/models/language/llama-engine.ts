import {
  getLlama,
  type LlamaContextSequence,
  LlamaLogLevel,
  type SequenceEvaluateOptions,
  type Token,
  TokenBias,
} from "node-llama-cpp";
import { commonPrefixLength, findDroppedTurns } from "./cache-plan.ts";
import { type DraftRequest, type Exchange, type Persona, SAMPLING } from "./language-model.ts";
import { primeWithPersona } from "./persona-state.ts";
import { Prompt, SHARES } from "./prompt.ts";

/** A running batch cannot be aborted, and a prompt token costs 50 ms on a Pi 5. */
const BATCH_TOKENS = 16;
/** Reading ahead must give way at once when the child stops. The kernels work on four tokens at a time. */
const AHEAD_BATCH_TOKENS = 4;

const OPENING_TOKENS = 12;

/** Small models otherwise say one sentence again and again. */
const REPETITION = { strength: 0.8, allowedLength: 4, lastTokens: 256 };

export interface LlamaConfig {
  readonly modelPath: string;
  readonly persona: Persona;
  readonly stateFolder: string;
  readonly contextTokens: number;
  readonly threads: number;
}

export interface Step {
  readonly text: string;
  readonly end?: "finished" | "limit";
}

export interface CacheReport {
  readonly text: string;
  /** Counted since the engine loaded. */
  readonly tokensEvaluated: number;
}

/** Runs in the subprocess. A `begin` method plans a job, and each `step` does one short batch of it. */
export class LlamaEngine {
  readonly #sequence: LlamaContextSequence;
  #prompt: Prompt;
  #job: AsyncGenerator<Step, void> | undefined;
  #fitted: { readonly key: string; readonly recent: readonly Exchange[] } | undefined;
  #tokensEvaluated = 0;

  static async load(config: LlamaConfig): Promise<LlamaEngine> {
    const { threads } = config;
    const llama = await getLlama({
      gpu: false,
      build: "never",
      maxThreads: threads,
      logLevel: LlamaLogLevel.disabled,
    });
    // With mmap, repacked weights are resident twice.
    const model = await llama.loadModel({ modelPath: config.modelPath, useMmap: false }).catch((cause) => {
      throw new Error(
        "it is damaged, too large for this machine's memory, or not a GGUF that llama.cpp knows",
        {
          cause,
        },
      );
    });
    const prompt = new Prompt(model, config.persona);
    const context = await model.createContext({
      contextSize: config.contextTokens,
      batchSize: 64,
      threads,
      // On a CPU it is no quicker in a short conversation, and a tenth slower in a long one.
      flashAttention: false,
    });
    const sequence = context.getSequence();
    await primeWithPersona(sequence, prompt.forHistory([]), config.stateFolder);
    return new LlamaEngine(sequence, prompt);
  }

  private constructor(sequence: LlamaContextSequence, prompt: Prompt) {
    this.#sequence = sequence;
    this.#prompt = prompt;
    this.#tokensEvaluated = sequence.tokenMeter.usedInputTokens;
  }

  async become(persona: Persona): Promise<void> {
    await this.#job?.return();
    this.#prompt = new Prompt(this.#sequence.model, persona);
    this.#fitted = undefined;
    await this.#sequence.clearHistory();
  }

  async beginHistory(history: readonly Exchange[], heardSoFar: string): Promise<void> {
    const recent = await this.#startOver(history);
    const heard = this.#prompt.lastTokens(heardSoFar, this.#share("heard"));
    this.#job = this.#evaluate(
      await this.#eraseAllBut(this.#prompt.forHistory(recent, heard)),
      AHEAD_BATCH_TOKENS,
    );
  }

  async beginDraft(request: DraftRequest): Promise<void> {
    const recent = await this.#startOver(request.history);
    const heard = this.#prompt.lastTokens(request.heard, this.#share("heard"));
    const prompt = this.#prompt.forReply(recent, heard, request.replySoFar);
    // The last token is always evaluated afresh, because its logits are not cached.
    const missing = [...(await this.#eraseAllBut(prompt.slice(0, -1))), ...prompt.slice(-1)];
    this.#job = this.#draft(missing, request);
  }

  async step(): Promise<Step> {
    if (!this.#job) throw new Error("no job was begun in this process");
    return (await this.#job.next()).value ?? { text: "", end: "finished" };
  }

  async inspectCache(): Promise<CacheReport> {
    const text = this.#sequence.model.detokenize(this.#sequence.contextTokens, true);
    return { text, tokensEvaluated: this.#tokensEvaluated };
  }

  #share(part: keyof typeof SHARES): number {
    return Math.floor(this.#sequence.contextSize * SHARES[part]);
  }

  /** Ends the last job, drops the turns that no longer fit, and returns those that do. */
  async #startOver(history: readonly Exchange[]): Promise<readonly Exchange[]> {
    await this.#job?.return();
    const key = JSON.stringify(history);
    // A turn asks many times with the same history, and fitting a long one takes as long as a token or two.
    if (this.#fitted?.key === key) return this.#fitted.recent;
    const recent = this.#prompt.fit(history, this.#share("history"));
    this.#fitted = { key, recent };
    const dropped = findDroppedTurns(this.#sequence.contextTokens, this.#prompt.forHistory(recent));
    if (dropped) await this.#sequence.eraseContextTokenRanges([dropped]);
    return recent;
  }

  /** Keeps the longest cached prefix of `wanted`, and returns the tokens still to evaluate. */
  async #eraseAllBut(wanted: Token[]): Promise<Token[]> {
    const cached = this.#sequence.contextTokens;
    const kept = commonPrefixLength(cached, wanted);
    if (kept < cached.length)
      await this.#sequence.eraseContextTokenRanges([{ start: kept, end: cached.length }]);
    return wanted.slice(kept);
  }

  async *#evaluate(tokens: Token[], batchTokens: number): AsyncGenerator<Step, void> {
    for (let from = 0; from < tokens.length; from += batchTokens) {
      const batch = tokens.slice(from, from + batchTokens);
      await this.#sequence.evaluateWithoutGeneratingNewTokens(batch);
      this.#tokensEvaluated += batch.length;
      yield { text: "" };
    }
  }

  async *#draft(missing: Token[], request: DraftRequest): AsyncGenerator<Step, void> {
    const sequence = this.#sequence;
    const lastBatch = missing.slice(-BATCH_TOKENS);
    yield* this.#evaluate(missing.slice(0, -BATCH_TOKENS), BATCH_TOKENS);
    this.#tokensEvaluated += lastBatch.length;
    const reply: Token[] = [];
    let sent = "";
    for await (const token of sequence.evaluate(lastBatch, this.#sampling(request, reply))) {
      reply.push(token);
      // A token can end in the middle of a character.
      const text = sequence.model.detokenize(reply).replace(/\uFFFD+$/, "");
      // One more token would make the library slide the persona out of the context.
      const isFull = sequence.nextTokenIndex >= sequence.contextSize - 2;
      yield { text: text.slice(sent.length), ...(isFull && { end: "limit" }) };
      if (isFull) return;
      sent = text;
      this.#tokensEvaluated++;
    }
  }

  #sampling(
    { seed, avoid, avoidWords = [], replySoFar }: DraftRequest,
    reply: readonly Token[],
  ): SequenceEvaluateOptions {
    const { model } = this.#sequence;
    const unbiased = TokenBias.for(model);
    const refusedStart = avoid ? model.tokenize(replySoFar ? ` ${avoid}` : avoid).slice(0, 1) : [];
    const refused = avoidWords
      .flatMap((word) => [word, ` ${word}`])
      .flatMap((text) => model.tokenize(text).slice(0, 1));
    const atStart = TokenBias.for(model).set([...refusedStart, ...refused], "never");
    const inOpening = TokenBias.for(model).set(refused, "never");
    return {
      ...(seed === undefined ? { temperature: 0 } : { ...SAMPLING, seed }),
      dryRepeatPenalty: REPETITION,
      tokenBias: () => (reply.length === 0 ? atStart : reply.length < OPENING_TOKENS ? inOpening : unbiased),
    };
  }
}
