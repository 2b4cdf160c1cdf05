import { type LookAhead, sentenceEnd } from "./sentence-ends.ts";

/** Text with no sentence end is cut past this length, so that a rambling model is still heard. */
const MAX_LENGTH = 300;
/** No word that decides a sentence end is longer than this. */
const MAX_LOOK_AHEAD = 16;

const LINE_BREAK = /[\n\r\v\f\u2028\u2029]/;
const LIST_MARKER = /(?:^[#*_>\s]{0,8}|:\s)(?<number>\d{1,2})\.[*_]{0,3}$/;

/**
 * Cuts streamed text into trimmed sentences, each as soon as its end is certain.
 * It reads one character at a time, so the result cannot depend on how the text was chunked.
 */
export class SentenceSplitter {
  #finished: string[] = [];
  #pending = "";
  #previous = " ";
  /** A possible end at `offset` in the pending text, and as much of the next word as has come. */
  #doubt: { offset: number; next: string; ends: LookAhead } | undefined;
  #followsLineBreak = false;
  #lastListNumber = 0;

  /** The sentences that `chunk` completes. */
  push(chunk: string): string[] {
    for (const character of chunk.split("")) this.#read(character);
    return this.#finished.splice(0);
  }

  /** Whatever is left. The splitter is then ready for a new text. */
  end(): string[] {
    const rest = this.push("\n");
    this.#followsLineBreak = false;
    this.#lastListNumber = 0;
    return rest;
  }

  #read(character: string): void {
    const isSpace = /\s/.test(character);
    this.#lookAhead(character, isSpace);
    if (LINE_BREAK.test(character)) {
      this.#endLine();
      return;
    }
    if (isSpace && !/\s/.test(this.#previous)) this.#endWord();
    else if (this.#previous === "," && /\p{L}/u.test(character)) this.#cutIfTooLong();
    if (!isSpace || this.#pending !== "") this.#pending += character;
    this.#previous = character;
  }

  #lookAhead(character: string, isSpace: boolean): void {
    const doubt = this.#doubt;
    if (doubt === undefined || (isSpace && doubt.next === "")) return;
    doubt.next += character;
    const ends = doubt.ends(doubt.next);
    if (ends === undefined && doubt.next.length < MAX_LOOK_AHEAD) return;
    this.#doubt = undefined;
    if (ends) this.#cut(doubt.offset);
  }

  #endLine(): void {
    this.#cut(this.#pending.length);
    this.#previous = " ";
    this.#followsLineBreak = true;
  }

  #endWord(): void {
    const listNumber = this.#listNumber();
    if (listNumber !== undefined) {
      this.#lastListNumber = listNumber;
      return;
    }
    const ends = sentenceEnd(this.#pending);
    if (ends === true) this.#cut(this.#pending.length);
    else if (ends === false || this.#pending.length > MAX_LENGTH) this.#cutIfTooLong();
    else this.#doubt = { offset: this.#pending.length, next: "", ends };
  }

  /** A number out of sequence is an answer ("12. Well done!"), which must not be dropped as a marker. */
  #listNumber(): number | undefined {
    const marker = LIST_MARKER.exec(this.#pending);
    if (marker === null) return undefined;
    const number = Number(marker.groups?.number);
    const opensLine = this.#followsLineBreak && marker.index === 0;
    return opensLine || number === 1 || number === this.#lastListNumber + 1 ? number : undefined;
  }

  #cutIfTooLong(): void {
    if (this.#pending.length <= MAX_LENGTH) return;
    const afterComma = `${this.#pending} `.lastIndexOf(", ") + 1;
    this.#cut(afterComma > MAX_LENGTH / 2 ? afterComma : this.#pending.length);
  }

  #cut(offset: number): void {
    const sentence = this.#pending.slice(0, offset).trim();
    if (sentence !== "") this.#finished.push(sentence);
    this.#pending = this.#pending.slice(offset).trimStart();
    this.#doubt = undefined;
    this.#followsLineBreak = false;
  }
}

export function splitSentences(text: string): string[] {
  const splitter = new SentenceSplitter();
  return [...splitter.push(text), ...splitter.end()];
}
