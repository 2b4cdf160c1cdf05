import { distance } from "fastest-levenshtein";
import { spokenForm } from "../../speech/index.ts";

/** How many words were lost, added or changed, and how many were said. "7" and "seven" are the same word. */
export function wordErrors(said: string, heard: string): { errors: number; words: number } {
  const wordsOf = (text: string): string[] =>
    spokenForm(text)
      .toLowerCase()
      .replace(/['’]/g, "")
      .match(/\p{L}+/gu) ?? [];
  const [meant, got] = [wordsOf(said), wordsOf(heard)];
  // The library compares letters, so each different word stands as one.
  const all = [...meant, ...got];
  const asLetters = (words: string[]): string =>
    String.fromCharCode(...words.map((word) => all.indexOf(word)));
  return { errors: distance(asLetters(meant), asLetters(got)), words: meant.length };
}
