import { anyOf, type Found, type Groups, pattern, type Rule } from "../rewrite.ts";
import { UNIT } from "./units.ts";
import { NUMBER, START, WORD_END } from "./words.ts";

/** A number, a bracket or a one-letter unknown, on either side of a sign. */
const LEFT = String.raw`(?<=[\d)%°¢]|\d ?${UNIT}|(?<![\p{L}'])[b-z]|squared|cubed|blank)`;
const RIGHT = String.raw`(?=-?[$£€(√]?\.?\d|[b-z]${WORD_END}|blank|\?)`;

const ASKS_A_SUM = /(?:\b(?:what is|what's|solve|calculate|work out)|[+×÷*=]) ?\(?$/i;
const GOES_ON_AS_A_SUM = /^(?: ?- ?\d+){0,8}\)? ?(?:[=+×÷*]|(?:equals|is|makes|leaves) (?:-?\d|what))/;
const LEADS_TO_A_RANGE = /\b(?:ages?|aged|from|between|about|around|pages?|grades?|for|won|lost|score\w*) $/i;

const IDIOMS: Readonly<Record<string, string>> = {
  "9/11": "nine eleven",
  "20/20": "twenty twenty",
  "24/7": "twenty-four seven",
  "50-50": "fifty fifty",
  "50/50": "fifty fifty",
};

function isSum(before: string, after: string): boolean {
  return ASKS_A_SUM.test(before) || GOES_ON_AS_A_SUM.test(after);
}

function minusOrRange({ left = "", dash = "", right = "" }: Groups, { before, after }: Found): string {
  const rest = after.slice(after.indexOf(right) + right.length);
  const isRising = Number(left.replaceAll(",", "")) < Number(right.replaceAll(",", ""));
  const soundsLikeRange = LEADS_TO_A_RANGE.test(before) || (isRising && /^ ?[\p{L}%°]/u.test(rest));
  const isMinus = isSum(before, rest) || (dash.includes(" ") && !soundsLikeRange);
  if (isMinus) return `${left} minus `;
  return `${left} ${/\bbetween [$£€]?$/i.test(before) ? "and" : "to"} `;
}

function division({ top = "", bottom = "" }: Groups, { before, after }: Found): string | undefined {
  const isWhole = Number(top) % Number(bottom) === 0;
  return isWhole && isSum(before, after) ? `${top} divided by ${bottom}` : undefined;
}

function comparison({ sign = "" }: Groups, { before }: Found): string {
  const verb = /\bis \S+$/i.test(before) ? "" : " is";
  const orEqual = /[=≤≥]/.test(sign) ? " or equal to" : "";
  return `${verb} ${/[<≤]/.test(sign) ? "less" : "greater"} than${orEqual} `;
}

const ENDS_IN_UNIT = new RegExp(String.raw`(?:\d ?|/)${UNIT}$`, "u");

/** After a unit, a power is an area or a volume, and is read with the unit. */
function power({ before }: Found, word: string): string | undefined {
  return ENDS_IN_UNIT.test(before) ? undefined : word;
}

export const ARITHMETIC: readonly Rule[] = [
  {
    name: "idiom",
    pattern: pattern`(?<![\d/.-])${anyOf(Object.keys(IDIOMS))}(?![\d/-]| of\b)`,
    to: (_, { before, text, after }) => (isSum(before, after) ? undefined : IDIOMS[text]),
  },
  {
    name: "counting",
    pattern: /(?<![\d-])\d{1,4}(?:-\d{1,4}){2,}/g,
    to: (_, { before, text, after }) => text.replaceAll("-", isSum(before, after) ? " minus " : ", "),
  },
  { name: "square", pattern: /(?<=[\p{L}\d)])\^2(?!\.?\d)/gu, to: (_, found) => power(found, "squared") },
  { name: "cube", pattern: /(?<=[\p{L}\d)])\^3(?!\.?\d)/gu, to: (_, found) => power(found, "cubed") },
  {
    name: "power",
    pattern: /(?<=[\p{L}\d)])\^(?=[-−]?\d)| \^ (?=\d)/gu,
    to: (_, found) => power(found, " to the power of "),
  },
  {
    name: "minus or range",
    pattern: pattern`${START}(?<left>${NUMBER})(?<dash> ?[-–] |[-–])(?=[$£€]?(?<right>-?${NUMBER}))`,
    to: minusOrRange,
  },
  { name: "range of measures", pattern: pattern`[-–](?<=\d(?:st|nd|rd|th|s| ?${UNIT}).)(?=\d)`, to: " to " },
  { name: "minus", pattern: pattern`(?= - )${LEFT} - ${RIGHT}| ?−(?<=[\d)] ?.) ?`, to: " minus " },
  {
    name: "sum of things",
    pattern: /(?<=\d [a-z]{2,20} )[-x*](?= \d+(?: [a-z]{2,20})? ?=)/g,
    to: (_, { text }) => (text === "-" ? "minus" : "times"),
  },
  { name: "negative", pattern: /(?<![\p{L}\d).-])[-−–](?=[$£€]?\.?\d)/gu, to: "minus " },
  {
    name: "size",
    pattern: /(?<=\d) ?[x×] ?(?=\d{1,4} (?:grid|board|square|cube|room|card|truck)\b)/g,
    to: " by ",
  },
  {
    name: "times",
    pattern: pattern`(?=[ *·])${LEFT} ?[*·] ?${RIGHT}|(?<=\d)[xX](?=\d)|(?= [xX] )${LEFT} [xX] ${RIGHT}`,
    to: " times ",
  },
  { name: "times as much", pattern: /(?<=\d)x(?= (?:as|more|less|the|\p{L}+er)\b)/gu, to: "times" },
  { name: "divided by", pattern: pattern`(?= / )${LEFT} / ${RIGHT}`, to: " divided by " },
  {
    name: "division that comes out whole",
    pattern: pattern`${START}(?<top>\d+)/(?<bottom>\d+)`,
    to: division,
  },
  {
    name: "comparison",
    pattern: pattern`(?= ?[<>≤≥])${LEFT} ?(?<sign>[<>]=?|[≤≥]) ?${RIGHT}`,
    to: comparison,
  },
  { name: "roughly", pattern: /~ ?(?=[$£€]?\d)/g, to: "about " },
  { name: "missing answer", pattern: /(?<==) ?(?=\?)/g, to: " what" },
  { name: "ratio", pattern: /(?<=\d):(?=\d)/g, to: " to " },
];
