import { anyOf, type Found, type Groups, pattern, type Rule } from "../rewrite.ts";
import { describesNoun, NUMBER, SCALE, SPARE_STOP, START } from "./words.ts";

/** Each symbol's name, with the plural ending in brackets. */
const NAMES: Readonly<Record<string, string>> = {
  "%": "percent",
  "°": "degree(s)",
  "°C": "degree(s) Celsius",
  "°F": "degree(s) Fahrenheit",
  "°N": "degree(s) north",
  "°S": "degree(s) south",
  mm: "millimeter(s)",
  cm: "centimeter(s)",
  m: "meter(s)",
  km: "kilometer(s)",
  KM: "kilometer(s)",
  in: "inch(es)",
  ft: "foot",
  yd: "yard(s)",
  yds: "yard(s)",
  mi: "mile(s)",
  mg: "milligram(s)",
  g: "gram(s)",
  kg: "kilogram(s)",
  KG: "kilogram(s)",
  oz: "ounce(s)",
  "fl oz": "fluid ounce(s)",
  lb: "pound(s)",
  lbs: "pound(s)",
  ml: "milliliter(s)",
  mL: "milliliter(s)",
  l: "liter(s)",
  L: "liter(s)",
  gal: "gallon(s)",
  tsp: "teaspoon(s)",
  tbsp: "tablespoon(s)",
  ms: "millisecond(s)",
  sec: "second(s)",
  secs: "second(s)",
  min: "minute(s)",
  mins: "minute(s)",
  h: "hour(s)",
  hr: "hour(s)",
  hrs: "hour(s)",
  wk: "week(s)",
  mo: "month(s)",
  yr: "year(s)",
  yrs: "year(s)",
  mph: "mile(s) per hour",
  kph: "kilometer(s) per hour",
  kcal: "calorie(s)",
  dB: "decibel(s)",
  Hz: "hertz",
  kHz: "kilohertz",
  kW: "kilowatt(s)",
  V: "volt(s)",
  W: "watt(s)",
  KB: "kilobyte(s)",
  MB: "megabyte(s)",
  GB: "gigabyte(s)",
  TB: "terabyte(s)",
};

/** A pattern's source for a unit's symbol. "in" is a unit only where it cannot be the preposition. */
export const UNIT = String.raw`(?:${anyOf(Object.keys(NAMES).filter((symbol) => symbol !== "in"))}|in(?=\. \p{Ll}|\^| (?:long|tall|wide|high|deep|thick)\b)|(?<=\d|sq\.? |ft \d\d? )in)(?![\p{L}\d']|-(?:shirt|shape))`;

const PERIOD = "(?:s|sec|second|min|minute|h|hr|hour|day|wk|week|mo|month|yr|year)";

function unitName(symbol: string, isPlural: boolean): string {
  if (symbol === "ft" && isPlural) return "feet";
  return (NAMES[symbol] ?? symbol).replace(/\((e?s)\)/, isPlural ? "$1" : "");
}

function measure({ amount = "", gap, square, symbol = "", power }: Groups, { before, after }: Found): string {
  const isPart = /\d[/⁄]$/.test(before) && !/\d \d+[/⁄]$/.test(before);
  const isOne =
    amount === "1" || isPart || gap === "-" || describesNoun(before, after) || /^ angle/.test(after);
  const shape = power === "3" ? "cubic " : (square ?? power) ? "square " : "";
  const name = shape + unitName(symbol, !isOne);
  if (!isPart || symbol === "%") return `${amount} ${name}`;
  return `${amount} of ${/^(?:[aeiou]|hour)/.test(name) ? "an" : "a"} ${name}`;
}

export const UNITS: readonly Rule[] = [
  {
    name: "feet and inches",
    pattern: /(?<![\d'])(?<feet>\d)' ?(?<inches>\d\d?)(?:"|''|(?![\d\p{L}]))/gu,
    to: ({ feet = "", inches = "" }) =>
      `${feet} ${unitName("ft", feet !== "1")} ${inches} ${unitName("in", inches !== "1")}`,
  },
  { name: "area or volume typed flat", pattern: /(?<=\d ?[ck]?m)(?=[23]\b)/g, to: "^" },
  { name: "spaced temperature scale", pattern: /° (?=[CF]\b)/g, to: "°" },
  {
    name: "temperature scale after the word",
    pattern: /(?<=\bdegrees? )[CF]\b/g,
    to: (_, { text }) => (text === "C" ? "Celsius" : "Fahrenheit"),
  },
  {
    name: "measure",
    pattern: pattern`${START}(?<!\p{L})(?<amount>${NUMBER}(?: ${SCALE})?)(?<gap>[ -])?(?<square>sq\.? |square )?(?<symbol>${UNIT})(?:\^(?<power>[23])(?!\d))?${SPARE_STOP}`,
    to: measure,
  },
  {
    name: "rate",
    pattern: pattern`(?<=[\p{L}\d])/(?<period>${PERIOD}|kg|lb)\b(?<squared>\^2)?`,
    to: ({ period = "", squared }, { before }) => {
      if (!/\d|\b(?:dollar|pound|euro|cent)s?$/.test(before.slice(-30))) return undefined;
      return `per ${period === "s" ? "second" : unitName(period, false)}${squared ? " squared" : ""}`;
    },
  },
  {
    name: "unit with no number",
    pattern: /°[CF]\b|\b(?:km|cm|kg|mph)\b/g,
    to: (_, { before, text }) => unitName(text, !/\b(?:a|one|per|each|every) $/i.test(before)),
  },
];
