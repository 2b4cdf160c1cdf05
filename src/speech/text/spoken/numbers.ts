import { anyOf, type Found, type Groups, pattern, type Rule } from "../rewrite.ts";
import {
  cardinal,
  digitByDigit,
  fraction,
  INTEGER,
  letterByLetter,
  NUMBER,
  ordinal,
  plural,
  START,
  WORD_END,
  WORD_START,
} from "./words.ts";

const TH = "(?:st|nd|rd|th|ST|ND|RD|TH)";

const SIGNS: Readonly<Record<string, string>> = {
  "&": "and",
  "+": "plus",
  "−": "minus",
  "×": "times",
  "÷": "divided by",
  "=": "equals",
  "≠": "does not equal",
  "≈": "is about",
  "±": "plus or minus",
  "√": "the square root of",
  "%": "percent",
  "°": "degrees",
  π: "pi",
  "∞": "infinity",
};

/** Brings the ways of writing a number down to the few that the other rules know. */
export const NOTATION: readonly Rule[] = [
  { name: "white space", pattern: /\s+/g, to: (_, { before, after }) => (before && after ? " " : "") },
  { name: "superscript", pattern: /⁻?[⁰¹²³⁴-⁹]+/g, to: (_, { text }) => `^${text.normalize("NFKC")}` },
  {
    name: "other numeral",
    pattern: /[^\P{N}0-9¼-¾⅐-⅞]+/gu,
    to: (_, { text }) => text.normalize("NFKC").replace(/[^\P{N}0-9]/gu, ""),
  },
  { name: "fraction sign", pattern: /[¼-¾⅐-⅞]/g, to: (_, { text }) => text.normalize("NFKC") },
  {
    name: "thousands set off by spaces",
    pattern: /(?<![\d.,]|\d )[1-9]\d{0,2}(?: \d{3}){0,5} 000(?! ?\d)/g,
    to: (_, { text }) => text.replaceAll(" ", ","),
  },
  { name: "fraction slash", pattern: /⁄/g, to: "/" },
  { name: "degree sign", pattern: /[℃℉]/g, to: (_, { text }) => text.normalize("NFKC") },
];

function mixedFraction({ whole, top = "", bottom = "" }: Groups, { before }: Found): string {
  const words = fraction(top, bottom);
  const withArticle = words.replace(/^one (?!over)/, /^one [aei]/.test(words) ? "an " : "a ");
  if (whole !== undefined) return `${cardinal(whole)} and ${withArticle}`;
  if (/\d and $/.test(before)) return withArticle;
  return /\ba $/i.test(before) ? words.replace(/^one (?!over)/, "") : words;
}

/** Capitals and digits run together, as in H2O or R2D2. */
function code(_: Groups, { text }: Found): string | undefined {
  if (!/\d/.test(text) || !/[A-Z]/.test(text)) return undefined;
  const parts = text.match(/\d+|[A-Z]+/g) ?? [];
  return parts.map(sayCodePart).join(" ");
}

function sayCodePart(part: string): string {
  if (/\d/.test(part)) return part.length > 2 ? digitByDigit(part) : cardinal(part);
  return part.length > 3 ? part : letterByLetter(part);
}

export const NUMBERS: readonly Rule[] = [
  {
    name: "fraction",
    pattern: pattern`(?<![\d/]|\d[.,])(?:(?<whole>\d{1,3}) )?(?<top>\d+)/(?<bottom>\d+)(?:${TH}s?\b)?(?!\d|[/.,]\d)`,
    to: mixedFraction,
  },
  { name: "other slash", pattern: /(?<=\d)\/(?=\d)/g, to: " over " },
  {
    name: "ordinal",
    pattern: pattern`${START}(?<number>${INTEGER})${TH}(?<many>s)?${WORD_END}`,
    to: ({ number = "", many = "" }) => ordinal(number) + many,
  },
  {
    name: "plural",
    pattern: pattern`${START}(?<!\p{L})(?<number>${INTEGER})'?s${WORD_END}`,
    to: ({ number = "" }) => plural(cardinal(number).replace(/^one (?=\w+$)/, "")),
  },
  { name: "code", pattern: pattern`${WORD_START}(?<!\d[.,])[A-Z\d]{2,12}${WORD_END}`, to: code },
  {
    name: "version",
    pattern: /(?<![\d.])\d+(?:\.\d+){2,}/g,
    to: (_, { text }) => text.split(".").map(cardinal).join(" point "),
  },
  { name: "list with no spaces", pattern: /(?<=\d),(?=\d)(?!\d{3}(?!\d))/g, to: ", " },
  { name: "cardinal", pattern: pattern`${NUMBER}`, to: (_, { text }) => cardinal(text) },
];

export const SYMBOLS: readonly Rule[] = [
  { name: "sign", pattern: pattern`${anyOf(Object.keys(SIGNS))}`, to: (_, { text }) => SIGNS[text] },
];
