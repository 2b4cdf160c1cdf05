import { anyOf, type Found, type Groups, pattern, type Rule } from "../rewrite.ts";
import { countsThings, digitByDigit, letterByLetter } from "./words.ts";

const START = String.raw`(?<![\p{L}\d$£€]|\d[.,/-])`;
/** The 24 of "24 hours a day" often follows a helpline, and is no part of it. */
const END = String.raw`(?![\p{L}\d%°]|[.,/:]\d|(?<= 24) hours)`;

const SERVICES = anyOf("101 105 111 112 119 211 311 811 911 988 999 1098 1737");
const PHONE_TALK =
  /\b(?:call(?:s|ing)?|dial\w*|ring|(?:tele)?phone|text(?:ing)?|emergenc(?:y|ies)|(?:help|hot|life|child)line|crisis|police|ambulance|operators?|dispatchers?)\b/i;
const DIALLING =
  /\b(?:call(?:s|ed|ing)?|dial\w*|ring(?:s|ing)?|rang|phon(?:e|ed|ing)|text(?:ed|ing)?):? "?$/i;

function groupByGroup(_: Groups, { text }: Found): string {
  const groups = text.match(/\+?\d+|[A-Z]+/g) ?? [];
  return groups.map(sayGroup).join(", ");
}

function sayGroup(group: string): string {
  if (/^[A-Z]/.test(group)) return group.length === 1 ? letterByLetter(group) : group.toLowerCase();
  // More than five digits in one breath are hard to remember.
  const breaths = group.length > 5 ? (group.match(/\d{4}$|\d{1,3}/g) ?? []) : [group];
  return `${group.startsWith("+") ? "plus " : ""}${breaths.map(digitByDigit).join(", ")}`;
}

function isInSum({ before, after }: Found): boolean {
  return /\d ?[-+=×÷*x] ?$/.test(before) || /^ ?[-+=×÷*x] ?\d/.test(after);
}

function ifPhoneTalk(groups: Groups, found: Found): string | undefined {
  const { before, after } = found;
  const sentence = `${before.split(/[.!?] /).at(-1)} ${after.split(/[.!?] /)[0]}`;
  const isPhone =
    DIALLING.test(before) || (PHONE_TALK.test(sentence) && !countsThings(after) && !isInSum(found));
  return isPhone ? groupByGroup(groups, found) : undefined;
}

export const PHONE_NUMBERS: readonly Rule[] = [
  {
    name: "emergency number with hyphens",
    pattern: pattern`${START}(?:9-1-1|9-9-9|1-1-[12]|0-0-0|9-8-8)(?!-?\d)`,
    to: (_, { text }) => digitByDigit(text),
  },
  { name: "international", pattern: pattern`${START}\+\d{1,3}(?:[ -]\d{2,6}){2,5}${END}`, to: groupByGroup },
  {
    name: "North American",
    pattern: pattern`${START}(?:\+?1[ .-])?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}${END}`,
    to: groupByGroup,
  },
  {
    name: "spelled on the keypad",
    pattern: pattern`${START}1-8\d\d(?:-[A-Z\d]{1,8}){1,4}${END}`,
    to: groupByGroup,
  },
  {
    name: "free or national prefix",
    pattern: pattern`${START}(?:0\d{2,4}|1[ -]?[38]00)(?:(?: \d{2,6}){1,3}|(?:-\d{2,4}){2,3})${END}`,
    to: groupByGroup,
  },
  { name: "European helpline", pattern: pattern`${START}116 [01]\d\d${END}`, to: groupByGroup },
  {
    name: "911 as a name",
    pattern: /(?<=\b(?:[Ww]hat is|[Ww]hat's|about) )911(?=[?.!]?$)|^911(?= is for| helps)/g,
    to: groupByGroup,
  },
  { name: "service number", pattern: pattern`${START}${SERVICES}${END}(?!-\d)`, to: ifPhoneTalk },
  {
    name: "any number to dial",
    pattern: pattern`${START}(?:\d{2,4}(?: \d{2,4}){1,3}|\d{3,4}-\d{4}|(?!\d+000\b)\d{5,15}|(?<=[Dd]ial )\d{3,4})${END}`,
    to: ifPhoneTalk,
  },
];
