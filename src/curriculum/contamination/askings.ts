import type { Exchange } from "../../models/index.ts";
import { splitSentences } from "../../speech/index.ts";
import { exchangesOf, type TrainingRecord, textOf } from "../records/record.ts";
import { wordsOf } from "../records/text.ts";
import { tokenGrams } from "./grams.ts";

/** A benchmark's question may be spread over so many of the child's lines. */
const MOST_LINES = 4;
const MOST_PARTS = 20;

/** Each way in which a record could be asking a question, with the answer that it gives. */
export function askingsIn(record: TrainingRecord): Exchange[] {
  const exchanges = "text" in record ? asExchanges(splitSentences(record.text)) : exchangesOf(record);
  return exchanges.flatMap(({ said }, last) => {
    const lines = exchanges.slice(0, last + 1).map(({ heard }) => heard);
    const latest = lines.slice(-MOST_LINES);
    return latest.map((_, first) => ({ heard: latest.slice(first).join(" "), said }));
  });
}

/** What is asked, normalized: whole, a line or sentence at a time, and from each of those on. */
export function wordingsIn(askings: readonly Exchange[]): string[] {
  const wordings = askings.flatMap(({ heard }) => {
    const parts = heard.split(/(?<=[.!?:])\s+|\n+/, MOST_PARTS).map((part) => wordsOf(part).join(" "));
    return [wordsOf(heard).join(" "), ...parts, ...parts.map((_, from) => parts.slice(from).join(" "))];
  });
  return [...new Set(wordings)];
}

/** Runs of words, through the whole record and through the child's lines alone. */
export function runsIn(record: TrainingRecord, length: number): string[] {
  const asked = exchangesOf(record).map(({ heard }) => heard);
  return [textOf(record), asked.join(" ")].flatMap((text) => [...tokenGrams(wordsOf(text), length)]);
}

/** In a passage, each sentence is answered by the next. */
function asExchanges(sentences: readonly string[]): Exchange[] {
  return sentences.map((heard, index) => ({ heard, said: sentences[index + 1] ?? "" }));
}
