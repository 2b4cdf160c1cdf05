/**
 * One sentence that may be spoken. The class never leaves this folder, only its type does, and its
 * private field means that no other object can pass for one, to the compiler or at run time.
 */
export class Approved {
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  get text(): string {
    return this.#text;
  }

  static is(value: unknown): value is Approved {
    return typeof value === "object" && value !== null && #text in value;
  }
}

/** The words of a sentence that is about to be heard or shown. It throws if a cast has smuggled them in. */
export function approvedText(sentence: Approved): string {
  if (Approved.is(sentence)) return sentence.text;
  throw new TypeError("Only text that the safety layer approved can be spoken.");
}
