import { z } from "zod";
import { formatVersion, readToml, table } from "../../common/index.ts";

const spellingsSchema = table({ version: formatVersion(1), spellings: z.record(z.string(), z.string()) });

/** A line as rules see it: plain lower-case words, whatever its case, accents, spacing or punctuation. */
export type Words = readonly string[];

/** Turns text into `Words`, with one spelling for "don't", "dont" and "do not". */
export class Vocabulary {
  readonly #spellings: ReadonlyMap<string, Words>;

  static async load(path: string): Promise<Vocabulary> {
    return new Vocabulary((await readToml(path, spellingsSchema)).spellings);
  }

  constructor(spellings: Readonly<Record<string, string>>) {
    this.#spellings = new Map(
      Object.entries(spellings).map(([written, meant]) => [written, meant.split(" ")]),
    );
  }

  words(text: string): Words {
    const bare = text
      .replace(/['`´‘’ʼ]/g, "")
      .normalize("NFKD")
      .replace(/[\p{M}\p{Cf}']/gu, "")
      .toLowerCase();
    return (bare.match(/\p{L}+|\p{N}+/gu) ?? []).flatMap((word) => this.#spellings.get(word) ?? [word]);
  }
}
