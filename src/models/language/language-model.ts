/** One finished turn, as the model remembers it. */
export interface Exchange {
  readonly heard: string;
  readonly said: string;
}

/** What the model has read before any conversation. */
export interface Persona {
  readonly instructions: string;
  /** Laid out as if they were earlier turns. */
  readonly examples: readonly Exchange[];
}

export interface DraftRequest {
  /** All of it. The model reuses what it has cached, and drops the oldest turns if they do not fit. */
  readonly history: readonly Exchange[];
  readonly heard: string;
  /** The start of the reply, which the draft carries on from. */
  readonly replySoFar: string;
  /** A sentence that was refused here. The draft starts differently. */
  readonly avoid?: string | undefined;
  /** Words that the draft's opening does without. */
  readonly avoidWords?: readonly string[] | undefined;
  /** Without a seed the likeliest token is always taken. */
  readonly seed?: number | undefined;
}

/** How a draft with a seed picks its tokens. */
export const SAMPLING = { temperature: 0.7, minP: 0.1, topK: 40 } as const;

export const CONTEXT_TOKENS = 2048;

/** The draft reached the limit on tokens, so its last sentence is unfinished. */
export const CUT_SHORT: unique symbol = Symbol("cut short");

/** Drafts one thing at a time: each call supersedes the one before. */
export interface LanguageModel {
  /** Streams unchecked text. Work stops as soon as the caller stops reading or `signal` aborts. */
  draft(request: DraftRequest, signal: AbortSignal): AsyncIterable<string | typeof CUT_SHORT>;
  /** Erases all but `history` from the cache, and gets ready for the turn that follows it, which may start with `heardSoFar`. */
  keepOnly(history: readonly Exchange[], heardSoFar?: string): Promise<void>;
}
