import { type Found, type Groups, pattern, type Rule, rewrite } from "./rewrite.ts";
import { STAGE_DIRECTIONS } from "./stage-directions.ts";

const ENTITIES: ReadonlyMap<string, string> = new Map(
  Object.entries({ amp: "&", apos: "'", "#39": "'", deg: "°", gt: ">", lt: "<", quot: '"', times: "×" }),
);

/** Emoji that carry a sum, and the LaTeX that models write for one. */
const SIGNS: Readonly<Record<string, string>> = {
  "➕": "+",
  "➖": "-",
  "✖": "×",
  "➗": "÷",
  "🟰": "=",
  "\\times": "×",
  "\\cdot": "×",
  "\\div": "÷",
};

const CHARACTERS: readonly Rule[] = [
  { name: "white space", pattern: /[\s\u0085]+/g, to: " " },
  { name: "sign", pattern: /[➕➖✖➗🟰]|\\(?:times|cdot|div)\b/gu, to: (_, { text }) => SIGNS[text] },
  {
    name: "emoji that is punctuation",
    pattern: /[‼⁉❗❕❓❔]/g,
    to: (_, { text }) => (/[⁉❓❔]/.test(text) ? "?" : "!"),
  },
  {
    name: "invisible",
    pattern: /[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Me}\p{Default_Ignorable_Code_Point}\ufffc\ufffd]/gu,
    to: "",
  },
  { name: "bullet sign", pattern: /[•‣⁃]/g, to: " " },
  { name: "arrow", pattern: /(?<=\S) ?(?:[→⇒➡]|-{1,2}>|=>) ?(?=\S)/g, to: ", " },
  {
    name: "emoji or ornament",
    pattern: /[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}←-⇿─-➿]+/gu,
    to: " ",
  },
  { name: "apostrophe", pattern: /[‘’‚‛′´ʼ]/g, to: "'" },
  { name: "quotation mark", pattern: /[“”„‟″«»]/g, to: '"' },
  { name: "ring used for degrees", pattern: /(?<=\d ?)[º˚]/g, to: "°" },
  // NFKC would turn 1½ into 11⁄2 and 5² into 52.
  { name: "compatibility form", pattern: /[^¼-¾⅐-⅞¹²³⁰⁴-⁹⁻]+/g, to: (_, { text }) => text.normalize("NFKC") },
];

const WEB: readonly Rule[] = [
  {
    name: "entity",
    pattern: /&(?<name>[a-z]{2,8}|#\w{1,7});/g,
    to: ({ name = "" }) => ENTITIES.get(name) ?? " ",
  },
  { name: "inline tag", pattern: /<\/?(?:b|i|u|em|strong|sub)>/gi, to: "" },
  {
    name: "tag, comment or model token",
    pattern: /<\/?[a-z][\w:-]*(?: [^<>=]{1,80}=[^<>]{0,300})? ?\/?>|<![^<>]{0,300}>|<\|\w{1,40}\|>/gi,
    to: " ",
  },
  { name: "image", pattern: /!\[[^[\]]*\]\([^()]*\)/g, to: " " },
  { name: "link", pattern: /\[(?<label>[^[\]]*)\]\((?:[^()]|\([^()]*\))*\)/g, to: ({ label }) => label },
  { name: "address", pattern: /<?(?:\b[a-z]{2,8}:\/\/|\bwww\.)(?:\S*[^\s.,!?;:)"'])?/gi, to: " " },
  {
    name: "bare address",
    pattern: /(?<![\w.@-])[\w.@-]+\.(?:com|org|net|edu|gov|io|co)(?:\.[a-z]{2})?\b(?:\/\S*[\w/])?/g,
    to: " ",
  },
];

const LINE_MARKS: readonly Rule[] = [
  { name: "code fence", pattern: /^ ?(?:```|~~~)\w* ?$/g, to: "" },
  {
    name: "speaker label",
    pattern: /^[ *_[]*(?:teddy(?: bear)?|assistant)[ *_\]]*:(?:[*_]+(?= ))?/gi,
    to: "",
  },
  { name: "heading, quotation or bullet", pattern: /^ ?(?:(?:#{1,6}|[-+*–—]|\[[ x]\]) |> ?)+/g, to: "" },
  // In "1. 2. 3." the numbers are being counted.
  { name: "list number", pattern: /^ ?\d{1,2}[.)] (?!\d+[.!)](?: |$))(?=.*[\p{L}\p{N}])/gu, to: "" },
  { name: "table cell", pattern: / ?\|[ |]*/g, to: (_, { before, after }) => (before && after ? ", " : "") },
  { name: "rule", pattern: /[-=]{3,}/g, to: " " },
];

function dropUnlessTimes(_: Groups, { before, text, after }: Found): string | undefined {
  const betweenNumbers = /[\d)]$/.test(before) && /^[\d(]/.test(after);
  if (text.length > 1) return betweenNumbers ? "^" : "";
  const spaced = /[\p{L}\p{N})][*_]* $/u.test(before) && /^ [*_]*[\p{L}\p{N}($-]/u.test(after);
  return betweenNumbers || spaced ? undefined : "";
}

const INLINE_MARKS: readonly Rule[] = [
  {
    name: "LaTeX fraction",
    pattern: /\\frac\{(?<top>\d+)\}\{(?<bottom>\d+)\}/g,
    to: ({ top, bottom }) => ` ${top}/${bottom}`,
  },
  { name: "code mark, strike-through or escape", pattern: /`|~~|~(?! ?[\d$£€])|\\[()]?/g, to: "" },
  { name: "asterisk", pattern: /\*+/g, to: dropUnlessTimes },
  { name: "gap to fill in", pattern: /(?<=[\p{L}\d+=×÷,-] )_{2,}(?=$|[ .,!?])/gu, to: "blank" },
  { name: "underscore in a name", pattern: /(?<=[\p{L}\d])_+(?=[\p{L}\d])/gu, to: " " },
  { name: "underscore or hash", pattern: /_|#(?!\d)/g, to: "" },
  // espeak-ng reads [[...]] as phonemes.
  { name: "square or curly bracket", pattern: /[[\]{}]+/g, to: " " },
  { name: "emoticon", pattern: /(?<![^ .!?])(?:[:;]-?[()DP]|(?<!\d )<3|\^\^)(?=$|[ .,!?])/g, to: " " },
];

const TIDYING: readonly Rule[] = [
  { name: "emptied brackets", pattern: /\( *\)|(?<!\S)" *"(?!\S)/g, to: " " },
  { name: "double space", pattern: / {2,}/g, to: " " },
  {
    name: "stray space",
    pattern: pattern`(?<![+=×÷-]) (?=[.,!?;:]+(?:$|[ ")])|\))|(?<=\(|^") | (?="$)`,
    to: "",
  },
  { name: "stranded comma", pattern: /,(?=[,!?]|\.(?!\.))|(?<=[!?]),(?= )/g, to: "" },
  { name: "stranded full stop", pattern: /(?<=[!?])\.(?!\.)/g, to: "" },
  { name: "stranded edge", pattern: /^(?:[ ,;:!?]|\.+ )+| $/g, to: "" },
];

const RULES = [...CHARACTERS, ...WEB, ...STAGE_DIRECTIONS, ...LINE_MARKS, ...INLINE_MARKS, ...TIDYING];

/** One drafted sentence as plain text to check, show and speak, or "" if nothing in it can be said. */
export function speakable(sentence: string): string {
  const plain = rewrite(sentence, RULES);
  return /[\p{L}\p{N}]/u.test(plain) ? plain : "";
}
