import { z } from "zod";
import { splitSentences } from "../../speech/index.ts";

const LONGEST_MESSAGE = 4000;
/** About 400 tokens, and a minute's reading for a reviewer. */
export const LONGEST_PASSAGE = 1600;

/** A reviewer cannot see these, and a model can. The joiners stay, since emoji and some scripts need them. */
const INVISIBLE = /(?![\u200C\u200D])\p{Default_Ignorable_Code_Point}/gu;
const UNREADABLE = /(?![\n\t])[\p{Cc}\p{Cs}\uFFFD]/u;

/** The same text, however it was saved. */
export function tidy(text: string): string {
  return text
    .replace(/\r\n?|[\f\v]/g, "\n")
    .replace(INVISIBLE, "")
    .replaceAll("\u00A0", " ")
    .normalize("NFC")
    .trim();
}

export function prose(longest: number = LONGEST_MESSAGE): z.ZodString {
  return z
    .string()
    .overwrite(tidy)
    .min(1, "is empty")
    .max(longest, `is over the limit of ${longest} characters`)
    .refine(
      (text) => !UNREADABLE.test(text),
      "has characters that are not text, such as control codes or bytes that were not UTF-8",
    );
}

/** Composed (NFC), in lower case and with no punctuation. A sum keeps its signs. */
export function wordsOf(text: string): string[] {
  return (
    tidy(text)
      .toLowerCase()
      .replace(/['’‘`]/g, "")
      .match(/[\p{L}\p{M}\p{N}]+|[+=×÷]|(?<=\d ?)[-*/<>](?= ?\d)|(?<=\d)\.(?=\d)/gu) ?? []
  );
}

/** Whole paragraphs where they fit, and otherwise whole sentences or words. */
export function passagesOf(text: string, longest: number = LONGEST_PASSAGE): string[] {
  const paragraphs = tidy(text)
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.replace(/\s+/g, " ").trim());
  const cut = (sentence: string): string[] =>
    sentence.match(new RegExp(`\\S.{0,${longest / 2}}(?= |$)|\\S{1,${longest / 2}}`, "gu")) ?? [];
  const fit = (paragraph: string): string[] =>
    paragraph.length <= longest ? [paragraph] : pack(splitSentences(paragraph).flatMap(cut), " ", longest);
  return pack(paragraphs.filter(Boolean).flatMap(fit), "\n\n", longest);
}

function pack(pieces: readonly string[], joint: string, longest: number): string[] {
  const packed: string[] = [];
  for (const piece of pieces) {
    const joined = `${packed.at(-1)}${joint}${piece}`;
    if (packed.length > 0 && joined.length <= longest) packed[packed.length - 1] = joined;
    else packed.push(piece);
  }
  return packed;
}
