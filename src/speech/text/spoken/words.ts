import { toCardinal, toOrdinal } from "n2words/en-US";

/** Past the quintillions, a number's name tells a child less than its digits do. */
const MAX_NAMED_DIGITS = 21;

/** Patterns' sources. A number never starts in the middle of another, which keeps matching linear. */
export const START = String.raw`(?<!\d|\d[.,](?=\d{3}))`;
export const INTEGER = String.raw`(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?!\d)`;
export const NUMBER = String.raw`(?:${INTEGER}(?:\.\d+(?!\d))?|(?<![\p{L}\d.)])\.\d+(?!\d))`;
export const SCALE = "(?:thousand|million|billion|trillion)";
export const WORD_START = String.raw`(?<![\p{L}\d])`;
export const WORD_END = String.raw`(?![\p{L}\d])`;
/** An abbreviation's full stop, unless the sentence needs it too. */
export const SPARE_STOP = String.raw`(?:\.(?!\.|["')]{0,3}(?:$| ["'(]?\p{Lu})))?`;

export function digitByDigit(digits: string): string {
  return (digits.match(/\d/g) ?? []).map((digit) => toCardinal(digit)).join(" ");
}

/** "1,200.05" as "one thousand two hundred point zero five". */
export function cardinal(number: string): string {
  const [whole = "", decimals] = number.replaceAll(",", "").split(".");
  const hasName = whole.length <= MAX_NAMED_DIGITS && /^(?:0$|[1-9])/.test(whole);
  const words = hasName ? toCardinal(whole) : digitByDigit(whole);
  return decimals === undefined ? words : `${words} point ${digitByDigit(decimals)}`.trimStart();
}

export function ordinal(integer: string): string {
  const digits = integer.replaceAll(",", "").replace(/^0+/, "");
  if (digits === "") return "zeroth";
  return digits.length > MAX_NAMED_DIGITS ? digitByDigit(digits) : toOrdinal(digits);
}

/** The last two digits of a year or a time: "05" as "oh five". */
export function pair(digits: string): string {
  return digits.startsWith("0") ? `oh ${digitByDigit(digits.slice(1))}` : cardinal(digits);
}

export function year(digits: string): string {
  if (digits.length === 2) return pair(digits);
  if (!/^[1-9]\d{3}$/.test(digits) || /^\d00/.test(digits)) return cardinal(digits);
  return `${cardinal(digits.slice(0, 2))} ${digits.endsWith("00") ? "hundred" : pair(digits.slice(2))}`;
}

/** Number words as a plural: "eighties", "sixes". */
export function plural(words: string): string {
  return `${words.replace(/y$/, "ie").replace(/x$/, "xe")}s`;
}

export function fraction(top: string, bottom: string): string {
  const parts = Number(bottom);
  const hasName = (parts >= 2 && parts <= 100) || /^10{3,6}$/.test(bottom);
  if (!hasName) return `${cardinal(top)} over ${cardinal(bottom)}`;
  if (parts === 2) return `${cardinal(top)} ${top === "1" ? "half" : "halves"}`;
  const part = parts === 4 ? "quarter" : ordinal(bottom).replace(/^one /, "");
  return `${cardinal(top)} ${part}${top === "1" ? "" : "s"}`;
}

/** Letters by their names. espeak-ng reads a lone "A" as the article and "ay" as "eye", but "eigh" right. */
export function letterByLetter(letters: string): string {
  return (letters.toUpperCase().match(/[A-Z]/g) ?? [])
    .map((letter) => (letter === "A" ? "eigh" : letter))
    .join(" ");
}

const NOT_A_PLURAL =
  "(?:as|is|was|has|its|his|this|thus|unless|always|sometimes|does|means|gets|helps|works)";
const PLURAL_NOUN = new RegExp(
  String.raw`^ (?!${NOT_A_PLURAL}\b)(?:[a-z]+s|people|children|men|women|feet|teeth|sheep|fish|mice|more)\b`,
);

/** Whether the text after a number shows it to be a count: " stars". */
export function countsThings(after: string): boolean {
  return PLURAL_NOUN.test(after);
}

/** Whether an amount describes the noun after it, and so is singular: "a 5 km run". */
export function describesNoun(before: string, after: string): boolean {
  return /\b[Aa]n? $/.test(before) && /^[ -][a-z]/.test(after);
}
