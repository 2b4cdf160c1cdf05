import { type ChatHistoryItem, JinjaTemplateChatWrapper, type LlamaModel, type Token } from "node-llama-cpp";
import { commonPrefixLength } from "./cache-plan.ts";
import type { Exchange, Persona } from "./language-model.ts";

/** Shares of the context. History's is fixed, so that a long question never pushes cached turns out and in. */
export const SHARES = { history: 0.6, heard: 0.15 } as const;

/** Lays a conversation out in the model's own chat template. What anyone said stays text, never a control token. */
export class Prompt {
  readonly #model: LlamaModel;
  readonly #persona: Persona;
  readonly #template: JinjaTemplateChatWrapper;

  constructor(model: LlamaModel, persona: Persona) {
    const template = model.fileInfo.metadata.tokenizer.chat_template;
    if (!template) throw new Error("it has no chat template; choose an instruct or chat model");
    this.#model = model;
    this.#persona = persona;
    this.#template = new JinjaTemplateChatWrapper({
      template,
      tokenizer: model.tokenizer,
      // A child cannot wait while a model reasons to itself.
      reasoning: false,
      additionalRenderParameters: { enable_thinking: false },
    });
  }

  /** The tokens up to where the reply carries on. */
  forReply(history: readonly Exchange[], heard: string, replySoFar: string): Token[] {
    const turns = [...this.#persona.examples, ...history, { heard, said: replySoFar }].flatMap(
      ({ heard, said }): ChatHistoryItem[] => [
        { type: "user", text: heard },
        { type: "model", response: said ? [said] : [] },
      ],
    );
    const chatHistory: ChatHistoryItem[] = [{ type: "system", text: this.#persona.instructions }, ...turns];
    return this.#template.generateContextState({ chatHistory }).contextText.tokenize(this.#model.tokenizer);
  }

  /** The tokens that every turn after `history` starts with, whatever the child says after `heardSoFar`. */
  forHistory(history: readonly Exchange[], heardSoFar = ""): Token[] {
    const goingOn = (word: string): Token[] => this.forReply(history, `${heardSoFar} ${word}`.trim(), "");
    const one = goingOn("Yes");
    return one.slice(0, commonPrefixLength(one, goingOn("No")));
  }

  /** The most recent turns that fit in `budget` tokens together with the persona. */
  fit(history: readonly Exchange[], budget: number): readonly Exchange[] {
    let [tooFew, enough] = [-1, history.length];
    // Usually nothing need be dropped, so that is tried first.
    for (let drop = 0; enough - tooFew > 1; drop = Math.floor((tooFew + enough) / 2)) {
      if (this.forHistory(history.slice(drop)).length <= budget) enough = drop;
      else tooFew = drop;
    }
    return history.slice(enough);
  }

  /** The end of `text`, where a long ramble gets to its point. */
  lastTokens(text: string, count: number): string {
    const tokens = this.#model.tokenize(text);
    return tokens.length <= count ? text : this.#model.detokenize(tokens.slice(-count)).trim();
  }
}
