import { type Found, type Rule, rewrite } from "./rewrite.ts";
import { ABBREVIATIONS } from "./spoken/abbreviations.ts";
import { ARITHMETIC } from "./spoken/arithmetic.ts";
import { CLOCK_TIMES } from "./spoken/clock-times.ts";
import { DATES } from "./spoken/dates.ts";
import { MONEY } from "./spoken/money.ts";
import { NOTATION, NUMBERS, SYMBOLS } from "./spoken/numbers.ts";
import { PHONE_NUMBERS } from "./spoken/phone-numbers.ts";
import { UNITS } from "./spoken/units.ts";

/** From the most particular reading of a number to the most general: each takes what the earlier ones left. */
const RULES: readonly Rule[] = [
  ...NOTATION,
  ...PHONE_NUMBERS,
  ...CLOCK_TIMES,
  ...DATES,
  ...ABBREVIATIONS,
  ...ARITHMETIC,
  ...MONEY,
  ...UNITS,
  ...NUMBERS,
  ...SYMBOLS,
];

/** Signs need no spaces around them, but the words that replace them do. */
function keepApart(words: string, { before, after }: Found): string {
  const gapBefore = /^[\p{L}\d]/u.test(words) && /[\p{L}\d%°)]/u.test(before.slice(-1));
  const gapAfter = /[\p{L}\d]/u.test(words.slice(-1)) && /^[\p{L}\d$£€(]/u.test(after);
  return `${gapBefore ? " " : ""}${words}${gapAfter ? " " : ""}`;
}

/** Spells out what a voice would misread. No digit is left, and sentence punctuation stays for intonation. */
export function spokenForm(text: string): string {
  return rewrite(text, RULES, keepApart);
}
