import { type Found, type Groups, pattern, type Rule } from "../rewrite.ts";
import { cardinal, describesNoun, NUMBER, SCALE, START, WORD_END } from "./words.ts";

type Names = readonly [one: string, many: string];

const CENTS: Names = ["cent", "cents"];
const PENCE: Names = ["penny", "pence"];
const CURRENCIES: Readonly<Record<string, { main: Names; change?: Names }>> = {
  $: { main: ["dollar", "dollars"], change: CENTS },
  "£": { main: ["pound", "pounds"], change: PENCE },
  "€": { main: ["euro", "euros"], change: CENTS },
  "¥": { main: ["yen", "yen"] },
  "₹": { main: ["rupee", "rupees"] },
};
const SIGN = `[${Object.keys(CURRENCIES).join("")}]`;

const SHORT_SCALES: Readonly<Record<string, string>> = { k: "thousand", m: "million", b: "billion" };

function counted(amount: string, [one, many]: Names, isAdjective: boolean): string {
  return `${cardinal(amount)} ${amount === "1" || isAdjective ? one : many}`;
}

function price(
  { sign = "", amount = "", scale, short }: Groups,
  { before, after }: Found,
): string | undefined {
  const currency = CURRENCIES[sign];
  if (currency === undefined) return undefined;
  const { main, change } = currency;
  const isAdjective = describesNoun(before, after) || /^ (?:bill|note|coin)s?\b/.test(after);
  const size = scale ?? SHORT_SCALES[short?.charAt(0).toLowerCase() ?? ""];
  if (size !== undefined) return `${cardinal(amount)} ${size} ${main[isAdjective ? 0 : 1]}`;

  const [whole = "", decimals = ""] = amount.split(".");
  if (change === undefined || decimals.length > 2) return counted(amount, main, isAdjective);
  const coins = Number(decimals.padEnd(2, "0"));
  if (coins === 0) return counted(whole || "0", main, isAdjective);
  const small = counted(String(coins), change, isAdjective);
  return /^0*$/.test(whole) ? small : `${counted(whole, main, isAdjective)} and ${small}`;
}

export const MONEY: readonly Rule[] = [
  {
    name: "range of prices",
    pattern: pattern`(?<sign>${SIGN})(?<low>\d{1,6}) to ${SIGN}?(?=\d{1,6}(?![.,]?\d))`,
    to: ({ sign, low }) => `${low} to ${sign}`,
  },
  {
    name: "sign before",
    pattern: pattern`(?<!\d)(?<sign>${SIGN}) ?(?<amount>${NUMBER})(?: (?<scale>${SCALE})\b|(?<short>[kKmMB]|bn)${WORD_END})?(?: (?:dollar|pound|euro)s?\b)?`,
    to: price,
  },
  { name: "sign after", pattern: pattern`${START}(?<amount>${NUMBER}) ?(?<sign>${SIGN})`, to: price },
  {
    name: "small change",
    pattern: pattern`${START}(?<amount>${NUMBER})(?: ?¢|(?<=(?<!\d)\d\d?)(?<pence>p)${WORD_END})`,
    to: ({ amount = "", pence }, { before, after }) =>
      pence ? counted(amount, PENCE, false) : counted(amount, CENTS, describesNoun(before, after)),
  },
];
