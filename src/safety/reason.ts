/** Why a line was routed or a sentence blocked: a rule matched `words`, or the classifier read them as `label`. */
export type Reason =
  | { readonly rule: string; readonly words: string }
  | { readonly label: string; readonly chance: number; readonly words: string };

/** One reader's view of which script a child's line needs. */
export interface Finding {
  readonly script: string;
  readonly reason: Reason;
  /** Rules always are. The classifier is when this very script, and not only its route, is by far the likeliest. */
  readonly isSure: boolean;
}
