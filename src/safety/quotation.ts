export interface Passage {
  readonly text: string;
  readonly isQuoted: boolean;
}

/** Double marks always count. A single one counts only at a word's edge, where it cannot be "don't". */
const MARK = /"|(?<![\p{L}\p{N}.,!?])'(?=\p{L})|(?<=[.,!?])'(?!\p{L})/gu;

/** Splits `text` at its quotation marks. A quotation that never closes runs to the end. */
export function passagesOf(text: string, startsQuoted = false): Passage[] {
  return text
    .split(MARK)
    .map((part, index) => ({ text: part, isQuoted: startsQuoted !== (index % 2 === 1) }));
}

export function endsInQuotation(text: string): boolean {
  return passagesOf(text).at(-1)?.isQuoted ?? false;
}

/** What the speaker says in their own voice. */
export function narrationOf(passages: readonly Passage[]): string {
  return passages.flatMap(({ text, isQuoted }) => (isQuoted ? [] : [text])).join(" ");
}
