import { EngineFault } from "../../src/models/index.ts";

/** A language model that drafts what it is told to, a word at a time. An Error among the drafts is thrown. */
export class ScriptedModel {
  requests = [];
  /** Every history that it was told to keep, the latest last. */
  kept = [];
  heardSoFar = "";
  wordsDrafted = 0;
  #drafts;

  constructor(...drafts) {
    this.#drafts = drafts;
  }

  async *draft(request, signal) {
    this.requests.push(structuredClone(request));
    const draft = this.#drafts.length > 1 ? this.#drafts.shift() : this.#drafts[0];
    if (draft instanceof Error) throw draft;
    for (const word of draft.match(/\s*\S+/g) ?? []) {
      signal.throwIfAborted();
      this.wordsDrafted++;
      yield word;
    }
  }

  async keepOnly(history, heardSoFar = "") {
    this.kept.push(history);
    this.heardSoFar = heardSoFar;
  }
}

/** A voice whose "sound" spells the sentence, so that a test can read back what reached the speaker. */
export class SpellingVoice {
  sampleRate = 100;
  id = "spelling";
  isDown = false;
  asked = [];

  async synthesize(sentence) {
    if (this.isDown) throw new EngineFault("A fault in the voice.");
    this.asked.push(sentence);
    return Float32Array.from(`${sentence} `, (character) => character.charCodeAt(0) / 128);
  }

  async *stream(sentence) {
    for (const clause of sentence.split(/(?<=,) /)) yield this.synthesize(clause);
  }
}

export function spelledIn({ samples }) {
  const codes = [...samples].map((sample) => Math.round(sample * 128)).filter((code) => code >= 32);
  return String.fromCharCode(...codes).trim();
}

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

export const textOf = (sentences) => sentences.map(({ text }) => text).join(" ");
