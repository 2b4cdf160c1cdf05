import { anyOf, type Found, type Groups, pattern, type Rule } from "../rewrite.ts";
import { cardinal, letterByLetter, ordinal, SPARE_STOP, WORD_END, WORD_START } from "./words.ts";

/** These stand before a name, so their full stop ends nothing. */
const TITLES: Readonly<Record<string, string>> = {
  Capt: "Captain",
  Col: "Colonel",
  Dr: "Doctor",
  Ft: "Fort",
  Gen: "General",
  Gov: "Governor",
  Lt: "Lieutenant",
  Mr: "Mister",
  Mrs: "Missus",
  Ms: "Miz",
  Mt: "Mount",
  Mx: "Mix",
  Pres: "President",
  Prof: "Professor",
  Rev: "Reverend",
  Sgt: "Sergeant",
  St: "Saint",
};

const LEAD_INS: Readonly<Record<string, string>> = {
  "a.k.a": "also known as",
  approx: "approximately",
  "e.g": "for example",
  "i.e": "that is",
  vs: "versus",
};

/** These may close a sentence. */
const SHORT_FORMS: Readonly<Record<string, string>> = {
  Ave: "Avenue",
  Blvd: "Boulevard",
  Bros: "Brothers",
  etc: "et cetera",
  Jr: "Junior",
  Rd: "Road",
  Sr: "Senior",
};

const RULERS =
  anyOf(`Alexander Alfonso Benedict Catherine Charles Cleopatra Edward Elizabeth Ferdinand Francis
  Frederick George Gregory Henry Ivan James John Leo Louis Mary Napoleon Nicholas Paul Peter Philip Pius Ramesses
  Ramses Richard Thutmose William`);
const RANKS = anyOf("Czar Emperor Empress King Pharaoh Pope Prince Princess Queen Tsar");
const SERIES = anyOf("Act Book Chapter Class Episode Frozen Grade Level Part Phase Stage Type Volume War");
const ROMAN = String.raw`(?<roman>(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3}))(?<=[IVX])(?![\p{L}\d-]|'(?!s\b))`;

function romanValue(roman: string): string {
  const values = [...roman].map((letter) => ({ I: 1, V: 5 })[letter] ?? 10);
  return String(values.reduce((sum, value, at) => sum + (value < (values[at + 1] ?? 0) ? -value : value), 0));
}

/** In "I told Henry I would come", or "John V. Smith", the letter is no numeral. */
function isNumeral(roman: string, after: string): boolean {
  if (roman.length > 1) return true;
  if (roman !== "I") return !/^\. \p{Lu}\p{Ll}/u.test(after);
  return /^(?:$|[.,!?;:)]|'s| (?:of|and|in|is|ruled|reigned|became|began|ended|died)\b)/.test(after);
}

function regnal({ rank, roman = "" }: Groups, { after }: Found): string | undefined {
  if (rank === undefined && !isNumeral(roman, after) && !(roman === "I" && /^ was\b/.test(after)))
    return undefined;
  return `the ${ordinal(romanValue(roman))}`;
}

function street({ kind }: Groups, { before, after }: Found): string | undefined {
  const followsName = /(?:\S \p{Lu}\p{Ll}+|\d(?:st|nd|rd|th)) $/u.test(before);
  const leadsName = /^\.? (?!(?:The|It|We|You|He|She|They|That|There)\b)\p{Lu}\p{Ll}/u.test(after);
  if (leadsName || !(followsName || (kind === "St" && /\p{Lu}\p{Ll}+ $/u.test(before)))) return undefined;
  return kind === "St" ? "Street" : "Drive";
}

export const ABBREVIATIONS: readonly Rule[] = [
  { name: "street", pattern: pattern`(?<= )(?<kind>St|Dr)${WORD_END}${SPARE_STOP}`, to: street },
  {
    name: "title",
    pattern: pattern`${WORD_START}(?<title>${anyOf(Object.keys(TITLES))})(?:\.(?= ?\p{L})|(?<=Mrs?|Ms|Dr|Mt|St)(?=[ .]|$))`,
    to: ({ title = "" }) => TITLES[title],
  },
  {
    name: "lead-in",
    pattern: new RegExp(String.raw`\b(?<short>${anyOf(Object.keys(LEAD_INS))})\b(?:\.(?!$))?`, "gi"),
    to: ({ short = "" }) => LEAD_INS[short.toLowerCase()],
  },
  {
    name: "short form",
    pattern: pattern`${WORD_START}(?<short>${anyOf(Object.keys(SHORT_FORMS))})${WORD_END}${SPARE_STOP}`,
    to: ({ short = "" }) => SHORT_FORMS[short],
  },
  { name: "number sign", pattern: /(?:\bNo\. ?|#)(?=\d)/g, to: "number" },
  {
    name: "world war",
    pattern: /\b(?:World War |WW)(?<war>II|I|1|2)\b/g,
    to: ({ war }) => `World War ${war === "I" || war === "1" ? "one" : "two"}`,
  },
  {
    name: "regnal numeral",
    pattern: pattern`(?<= )(?=[IVX])(?<=\b(?:(?<rank>${RANKS}) \p{Lu}\p{Ll}{1,20}|${RULERS}) )${ROMAN}`,
    to: regnal,
  },
  {
    name: "numeral in a series",
    pattern: pattern`(?<=\b${SERIES} )${ROMAN}`,
    to: ({ roman = "" }, { after }) => (isNumeral(roman, after) ? cardinal(romanValue(roman)) : undefined),
  },
  {
    name: "species",
    pattern: /\b(?:T(?=[. -]{1,2}[Rr]ex)|E(?=\. ?coli))[. -]{1,2}/g,
    to: (_, { text }) => text[0],
  },
  {
    name: "word spelled out",
    pattern: /(?<![\p{L}\d-])[A-Z](?:-[A-Z])+(?![\p{L}\d-])/gu,
    to: (_, { text }) => letterByLetter(text).replaceAll(" ", ", "),
  },
  {
    name: "the letter A",
    pattern:
      /(?<=\b(?:[Ll]etter|[Vv]itamin|[Pp]lan|an|capital) )A(?= )|\bA(?= (?:is|and [B-Z]|or [B-Z]|to Z|B)\b)/g,
    to: letterByLetter("A"),
  },
  {
    name: "dotted letters",
    pattern: pattern`(?<![\p{L}\d.])[A-Z](?:\.[A-Z])+${WORD_END}(?:\.(?!["')]{0,3}$))?`,
    to: (_, { text }) => letterByLetter(text),
  },
  {
    // espeak-ng pauses at each full stop, as at the end of a sentence.
    name: "initials",
    pattern: pattern`(?<![\p{L}\d.'°])(?:(?:[A-Z]\. ){1,3}|(?<=\p{Lu}\p{Ll}{1,20} )(?<!Vitamin |Plan |Letter )(?!I))[A-Z]\.(?= \p{Lu}\p{Ll})`,
    to: (_, { text }) => letterByLetter(text),
  },
];
