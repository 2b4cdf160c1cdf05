import { anyOf, type Found, type Groups, pattern, type Rule } from "../rewrite.ts";
import { UNIT } from "./units.ts";
import { countsThings, ordinal, plural, SCALE, SPARE_STOP, WORD_END, year } from "./words.ts";

const MONTHS = "January February March April May June July August September October November December".split(
  " ",
);
const SPELLINGS = [...MONTHS, ...MONTHS.map((month) => month.slice(0, 3)), "Sept"];
/** In lower case, "may", "march" and "mar" are verbs. */
const MONTH = anyOf([
  ...SPELLINGS,
  ...SPELLINGS.map((month) => month.toUpperCase()),
  ...SPELLINGS.map((month) => month.toLowerCase()).filter((month) => !month.startsWith("ma")),
]);

const START = String.raw`(?<![\p{L}\d$£€#^]|\d[,/:]|\.)`;
const END = String.raw`(?![\p{L}\d%°¢^]|[.,/:]\d| ?${UNIT}| ${SCALE})`;
const DAY = String.raw`(?:0?[1-9]|[12]\d|3[01])`;
const TH = "(?:st|nd|rd|th)?";
const YEAR = String.raw`(?:1\d|20)\d\d`;
const ERA = String.raw`(?:B\.?C\.?E|B\.?C|A\.?D|C\.?E)${WORD_END}`;

const NAMES_A_YEAR = new RegExp(String.raw`\b(?:[Yy]ear(?: is| was)?|[Ss]ince|[Cc]irca|AD|${MONTH},?) $`);
const LEADS_TO_A_YEAR =
  /\b(?:in|from|until|till|by|before|after|during|around|between|of|early|late|mid)[ -]$/i;
const SUM_BEFORE = /(?:[+=×÷*<>]|\d ?[-x/]|\b(?:plus|minus|times|equals|divided by|number|answer is)) ?$/;
const SUM_AFTER = /^ ?(?:[+=×÷*<>]|[-x/] ?\d|(?:plus|minus|times|divided)\b)/;
const MEASURE = /^[ -](?:(?:year|day|hour|minute|second|piece|way|step|mile|meter|metre|pound)s?|feet)\b/;

function monthName(written: string): string | undefined {
  return /^\d/.test(written)
    ? MONTHS[Number(written) - 1]
    : MONTHS.find((month) => month.toLowerCase().startsWith(written.toLowerCase()));
}

function date({ month = "", day = "", digits }: Groups): string | undefined {
  const name = monthName(month);
  return name && `${name} ${ordinal(day)}${digits === undefined ? "" : `, ${year(digits)}`}`;
}

function isYear({ before, text, after }: Found): boolean {
  if (SUM_BEFORE.test(before) || SUM_AFTER.test(after) || MEASURE.test(after)) return false;
  if (NAMES_A_YEAR.test(before)) return true;
  const isRound = text.endsWith("00");
  if (countsThings(after)) return /\bin $/i.test(before) && !isRound;
  return LEADS_TO_A_YEAR.test(before) || (!isRound && Number(text) > 1400);
}

function spanOfYears({ first = "", last = "" }: Groups, { before, after }: Found): string | undefined {
  const runsForward = Number(last) > Number(first.slice(-last.length));
  if (!runsForward || !isYear({ before, text: first, after })) return undefined;
  return `${year(first)} ${/\bbetween $/i.test(before) ? "and" : "to"} ${year(last)}`;
}

export const DATES: readonly Rule[] = [
  {
    name: "year first",
    pattern: pattern`${START}(?<digits>${YEAR})[-/](?<month>\d\d?)[-/](?<day>${DAY})${END}`,
    to: date,
  },
  {
    name: "month first, unless only the day can be",
    pattern: pattern`${START}(?<first>${DAY})(?<mark>[-/.])(?<second>${DAY})\k<mark>(?<digits>${YEAR}|(?<=/)\d\d)${END}`,
    to: ({ first, second, digits }) =>
      date({ month: first, day: second, digits }) ?? date({ month: second, day: first, digits }),
  },
  {
    name: "span of days",
    pattern: pattern`\b(?<month>${MONTH})\.? (?<day>${DAY})${TH}[-–](?<last>${DAY})${TH}${END}`,
    to: ({ month, day, last = "" }) => `${date({ month, day })} to ${ordinal(last)}`,
  },
  {
    name: "month and day",
    pattern: pattern`\b(?<month>${MONTH})\.?[ -](?<day>${DAY})${TH}(?:(?:,? |-)(?<digits>${YEAR}))?${END}`,
    to: date,
  },
  {
    name: "day and month",
    pattern: pattern`(?<article>\b[Tt]he )?${START}(?<day>${DAY})${TH} (?:of )?(?<month>${MONTH})${WORD_END}${SPARE_STOP}`,
    to: ({ article = "the ", day = "", month = "" }) => `${article}${ordinal(day)} of ${monthName(month)}`,
  },
  {
    name: "month and year",
    pattern: pattern`\b(?<month>${MONTH})\.?(?= ${YEAR}${END})`,
    to: ({ month = "" }) => monthName(month),
  },
  {
    name: "era before its year",
    pattern: pattern`\bA\.?D\.? (?<digits>\d{1,4})${END}`,
    to: ({ digits = "" }) => `AD ${year(digits)}`,
  },
  {
    name: "era after its year",
    pattern: pattern`${START}(?<digits>\d{1,4}) ?(?<era>${ERA})${SPARE_STOP}`,
    to: ({ digits = "", era = "" }) => `${year(digits)} ${era.replaceAll(".", "")}`,
  },
  { name: "span of decades", pattern: /(?<=\d0s)[-–](?='?\d)/g, to: " to " },
  {
    name: "decade or century",
    pattern: pattern`${START}(?:(?<digits>(?:1\d|20)\d0)|'(?<short>\d0))'?s${WORD_END}(?! of\b)`,
    to: ({ digits, short = "" }) => plural(year(digits ?? short)),
  },
  {
    name: "span of years",
    pattern: pattern`${START}(?<first>${YEAR})(?: ?[-–] ?| to |(?<=[Bb]etween \d{4}) and )(?<last>${YEAR}|(?<=\d[-–])\d\d)${END}`,
    to: spanOfYears,
  },
  {
    name: "year",
    pattern: pattern`${START}${YEAR}${END}`,
    to: (_, found) => (isYear(found) ? year(found.text) : undefined),
  },
];
