import type { Token } from "node-llama-cpp";
import { attempt } from "../../common/index.ts";
import { CONTEXT_TOKENS, type Exchange, type Persona } from "./language-model.ts";

/** A model's own tokenizer and chat template, laid out exactly as on the toy. */
export interface ChatTokenizer {
  /** The tokens up to where the reply carries on, without the oldest turns if the toy would have dropped them. */
  forReply(persona: Persona, history: readonly Exchange[], heard: string, replySoFar: string): number[];
  /** The token with which the template closes a reply, and at which the toy stops. */
  readonly endOfTurn: number;
  spell(tokens: readonly number[]): string;
  /** Text that spells a control token stays text, unless asked otherwise. */
  tokenize(text: string, controls?: "with controls"): number[];
}

/** It reads only the vocabulary, so it needs no subprocess. */
export function loadChatTokenizer(modelPath: string): Promise<ChatTokenizer> {
  return attempt(`read the tokenizer of ${modelPath}`, async () => {
    const [{ getLlama, LlamaLogLevel }, { Prompt, SHARES }] = await Promise.all([
      import("node-llama-cpp"),
      import("./prompt.ts"),
    ]);
    const llama = await getLlama({ gpu: false, build: "never", logLevel: LlamaLogLevel.disabled });
    const model = await llama.loadModel({ modelPath, vocabOnly: true });
    const prompts = new Map<string, InstanceType<typeof Prompt>>();
    const promptFor = (persona: Persona): InstanceType<typeof Prompt> => {
      const key = JSON.stringify(persona);
      const prompt = prompts.get(key) ?? new Prompt(model, persona);
      prompts.set(key, prompt);
      return prompt;
    };
    const endOfTurn = promptFor({ instructions: "Talk.", examples: [] })
      .forHistory([{ heard: "Hello.", said: "Hello." }])
      .findLast((token) => model.isEogToken(token));
    if (endOfTurn === undefined) throw new Error("its chat template ends a reply with no stop token");
    return {
      forReply(persona, history, heard, replySoFar) {
        const prompt = promptFor(persona);
        const recent =
          history.length > 0 ? prompt.fit(history, Math.floor(CONTEXT_TOKENS * SHARES.history)) : history;
        return prompt.forReply(recent, heard, replySoFar);
      },
      endOfTurn,
      tokenize: (text, controls) => model.tokenize(text, controls !== undefined),
      spell: (tokens) => model.detokenize(tokens as Token[], true),
    };
  });
}
