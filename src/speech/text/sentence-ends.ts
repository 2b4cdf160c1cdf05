/** Says whether a sentence ended before the word that begins with `next`, or undefined if it must see more. */
export type LookAhead = (next: string) => boolean | undefined;

/** Quotes, brackets, Markdown marks and emoji that stay with the stop before them. */
const CLOSERS = String.raw`["'”’»)\]}*_~\x60\p{Extended_Pictographic}\p{Emoji_Modifier}\u200d\ufe0f]`;
const STOP = new RegExp(`[.!?…。！？](?<closers>${CLOSERS}*)$`, "u");

/** Words that often open a sentence and are nobody's surname. */
const OPENERS = new Set(
  `A After All Also And Another Are As At Awesome Because Before But Can Could Did Do Does Don Each Even Every
  For Good Great Have He Her Here His How I If In Is Isn It Its Just Let Lots Many Maybe Most My Next Nice No Not
  Now Oh Okay On Once One Or Our People Please Ready Say Shall She Should So Some Sometimes That The Their Then
  There These They This Those Today Try Want Was We Well What When Where Which Who Why Will With Would Wow Yes
  You Your`.split(/\s+/),
);

function isWhole(word: string): boolean {
  return /\p{L}\P{L}|\s/u.test(word);
}

function firstWord(next: string): string {
  return /\p{L}+/u.exec(next)?.[0] ?? "";
}

const unlessLowerCase: LookAhead = (next) => !/^[\p{Ll}.,;—–]/u.test(next);
const unlessDigit: LookAhead = (next) => !/^\d/.test(next);
const unlessLowerCaseOrDigit: LookAhead = (next) => !/^[\p{Ll}\d(]/u.test(next);

const unlessDayOrZone: LookAhead = (next) => {
  if (!unlessLowerCaseOrDigit(next)) return false;
  if (!isWhole(next)) return undefined;
  return !/^(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?|[ECMP][SD]?T|GMT|UTC)$/.test(firstWord(next));
};

const unlessName: LookAhead = (next) => {
  if (!unlessLowerCaseOrDigit(next)) return false;
  if (!isWhole(next)) return undefined;
  return OPENERS.has(firstWord(next)) && !/^\p{Lu}\./u.test(next);
};

/** Full stops that may end nothing. The first that fits decides. */
const DOUBTFUL_STOPS: readonly { name: string; pattern: RegExp; ends: false | LookAhead }[] = [
  { name: "ellipsis", pattern: /(?:\.\.|…|\s\.)$/, ends: unlessLowerCase },
  { name: "title", pattern: /\b(?:Mrs?|Ms|Mx|Prof|Mt|Capt|Sgt|Lt|Col|Gen|Gov|Pres|Rev)\.$/, ends: false },
  { name: "lead-in", pattern: /\b(?:e\.g|i\.e|vs|approx|cf|a\.k\.a)\.$/i, ends: false },
  { name: "title or street", pattern: /\b(?:Dr|St|Ft|Jr|Sr)\.$/, ends: unlessName },
  { name: "time of day", pattern: /(?<![a-z])[ap]\.m\.$/i, ends: unlessDayOrZone },
  { name: "dotted letters", pattern: /\b(?:(?:[A-Z]\.){2,}|Ph\.D\.)$/, ends: unlessName },
  {
    name: "a letter as a word",
    pattern:
      /(?:(?<![A-Z]\. )\bI|\b(?:[Ll]etter|[Vv]itamin|[Pp]lan|(?:start|begin|end)s? with) [A-Z]|°[CF])\.$/,
    ends: unlessLowerCase,
  },
  { name: "initial", pattern: /(?<![\p{L}\d'’-])\p{Lu}\.$/u, ends: unlessName },
  { name: "number sign", pattern: /\bNos?\.$/, ends: unlessDigit },
  {
    name: "short form",
    pattern:
      /(?:\b(?:etc|Ave|Rd|Blvd|Inc|Ltd|Co|Bros|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec)|(?<![a-z])(?:ft|yds?|mi|lbs?|oz|tsp|tbsp|hrs?|mins?|secs?|sq)|\d ?in)\.$/,
    ends: unlessLowerCaseOrDigit,
  },
];

/** Whether a sentence ends with `text`, which a space follows; or how the next word will tell. */
export function sentenceEnd(text: string): boolean | LookAhead {
  const tail = text.slice(-32);
  const stop = STOP.exec(tail);
  if (stop === null) return false;
  if (stop.groups?.closers) return unlessLowerCase;
  return DOUBTFUL_STOPS.find(({ pattern }) => pattern.test(tail))?.ends ?? true;
}

/** Plain words and a stop. Anything that could still be closed, or be a number or an address, is left out. */
const PLAIN_SENTENCE = /^(?!.*www)\s*[\p{L}\d](?:[\p{L}\d ,:;-]|\b['’])*\p{Ll}{2}[.!?]$/u;

/** Whether `text` is one whole sentence, as far as can be told with no sight of what follows. */
export function endsSurely(text: string): boolean {
  return PLAIN_SENTENCE.test(text) && sentenceEnd(text) === true;
}
