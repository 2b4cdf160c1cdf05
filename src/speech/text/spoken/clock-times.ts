import { type Found, type Groups, pattern, type Rule } from "../rewrite.ts";
import { cardinal, pair, SPARE_STOP, WORD_END } from "./words.ts";

const START = String.raw`(?<![\p{L}\d$£€]|\d[:.,])`;
const HOUR = String.raw`(?:[01]?\d|2[0-4])`;
const SIXTY = String.raw`[0-5]\d`;
const HALF_OF_DAY = String.raw`(?:[AaPp]\.[Mm]|[ap]m|[AP]M)${WORD_END}`;

function unpadded(digits: string): string {
  return cardinal(String(Number(digits)));
}

function counted(digits: string, unit: string): string {
  return `${unpadded(digits)} ${unit}${Number(digits) === 1 ? "" : "s"}`;
}

function withHalfOfDay({ hour = "", minute = "00", half = "" }: Groups): string {
  // espeak-ng spells "AM", but reads "A M" as "a em".
  const letters = /^a/i.test(half) ? "AM" : "PM";
  return minute === "00" ? `${unpadded(hour)} ${letters}` : `${unpadded(hour)} ${pair(minute)} ${letters}`;
}

function onTheClock({ hour = "", minute = "" }: Groups, { before }: Found): string | undefined {
  if (/\b(?:ratio|scale|odds)(?: is| of)? $/i.test(before)) return undefined;
  if (minute !== "00") return `${unpadded(hour)} ${pair(minute)}`;
  if (Number(hour) % 24 === 0) return "midnight";
  return `${unpadded(hour)} ${Number(hour) > 12 ? "hundred" : "o'clock"}`;
}

export const CLOCK_TIMES: readonly Rule[] = [
  {
    name: "dash between times",
    pattern: pattern`(?<=\d:\d\d|\d ?${HALF_OF_DAY}\.?) ?[-–] ?(?=\d)|(?<=\d) ?[-–] ?(?=${HOUR}(?::\d\d| ?${HALF_OF_DAY}))`,
    to: " to ",
  },
  {
    name: "hours, minutes and seconds",
    pattern: pattern`${START}(?<hour>\d\d?):(?<minute>${SIXTY}):(?<second>${SIXTY})(?!\d| ?${HALF_OF_DAY})`,
    to: ({ hour = "", minute = "", second = "" }) =>
      `${counted(hour, "hour")}, ${counted(minute, "minute")} and ${counted(second, "second")}`,
  },
  {
    name: "morning or afternoon",
    pattern: pattern`${START}(?<hour>${HOUR})(?:[:.](?<minute>${SIXTY})(?::${SIXTY})?)? ?(?<half>${HALF_OF_DAY})(?:\.(?= \p{L}{3,6}day\b| [A-Z]{2}T\b)|${SPARE_STOP})`,
    to: withHalfOfDay,
  },
  {
    name: "clock time",
    pattern: pattern`${START}(?<hour>${HOUR}):(?<minute>${SIXTY})(?!\d)(?: o'clock)?`,
    to: onTheClock,
  },
];
