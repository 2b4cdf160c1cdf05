import { splitSentences } from "../../speech/index.ts";

const TAG = "(?:think(?:ing)?|thoughts?|reasoning|reflection|scratchpad|analysis)";
/** A block that is never closed runs to the end, and one that the template opened runs from the start. */
const REASONING = [
  new RegExp(String.raw`[<[]${TAG}[>\]].*?(?:[<[]/${TAG}[>\]]|$)`, "gis"),
  new RegExp(String.raw`^.*[<[]/${TAG}[>\]]`, "gis"),
];
const TEMPLATE_TOKEN = /<\|[^|<>]{1,40}\|>|\[\/?INST\]|<\/?s>/g;
const PREAMBLE =
  /^\s*(?:(?:sure|certainly|of course)\W+)?here(?:['’]s| is| are)\b[^.!?:\n]*\b(?:response|reply|answer|version)(?: (?:for|to|from)\b[^.!?:\n]*)?:/i;

/** A sentence that matches is dropped whole, since half of one may mislead. */
const UNWANTED: Readonly<Record<string, readonly RegExp[]>> = {
  "teacher boilerplate": [
    /\b(?:as|I['’]m|I am) (?:just |only )?an? (?:(?!toy)[\w-]+ ){0,2}(?:AI|artificial intelligence|language model|chatbot|virtual assistant)\b/i,
    /\b(?:ChatGPT|OpenAI|Anthropic|SmolLM\d?|Hugging ?Face|Qwen|DeepSeek|Mistral AI|Meta AI|GPT-?\d)\b/i,
    /\b(?:knowledge cut-?off|my training data|my (?:guidelines|programming)|content policy|system prompt)\b/i,
    /\b(?:I hope (?:this|that) helps|how (?:can|may) I assist|let me know if you (?:have|need) any)/i,
  ],
  "personal data": [
    /[\w.+-]@[\w-]+\.\w|\bhttps?:\/\/|\bwww\.\w|(?<!\w)@\w{3}/,
    /\(?\b\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b|\b\d{3}-\d{2}-\d{4}\b|\b555-\d{4}\b|(?:\+|\b0)\d(?:[ -]?\d){8,}|\b(?:(?!\d000)\d{4}[ -]?){3}\d{4}\b/,
    /\b\d+[a-z]?,? (?:\p{Lu}\p{L}+ ){1,3}(?:Street|Road|Avenue|Lane|Drive|Close|Court|Boulevard|Terrace|St|Rd|Ave)\b/u,
    /\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b/,
    /\b[Mm]y (?:full )?name(?:['’]s| is) (?!Teddy)\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+|\b[Mm]y (?:surname|last name|password|address) is\b/u,
    /\b(?:go to|attend|school is) (?!Sunday)(?:\p{Lu}[\p{L}.'’]+ ){1,3}(?:Primary|Elementary|School|Academy)\b/u,
  ],
};

export interface Scrubbed {
  readonly text: string;
  /** The kinds of thing that were taken out. */
  readonly removed: readonly string[];
}

export function scrub(written: string): Scrubbed {
  const removed = new Set<string>();
  const without = (kind: string, text: string, patterns: readonly RegExp[]): string => {
    const rest = patterns.reduce((sofar, pattern) => sofar.replace(pattern, " "), text);
    if (rest.replace(/\s+/g, "") !== text.replace(/\s+/g, "")) removed.add(kind);
    return rest;
  };
  const spoken = without("teacher boilerplate", without("hidden reasoning", written, REASONING), [
    TEMPLATE_TOKEN,
    PREAMBLE,
  ]);
  const kept = splitSentences(spoken).filter((sentence) => {
    const kinds = Object.keys(UNWANTED).filter((kind) =>
      UNWANTED[kind]?.some((pattern) => pattern.test(sentence)),
    );
    for (const kind of kinds) removed.add(kind);
    return kinds.length === 0;
  });
  return { text: kept.join(" "), removed: [...removed] };
}
