import { englishDataset, englishRecommendedTransformers, RegExpMatcher } from "obscenity";
import type { Vocabulary, Words } from "./vocabulary.ts";

const matcher = new RegExpMatcher({ ...englishDataset.build(), ...englishRecommendedTransformers });

/** The first obscene word. Each is judged alone, so that two innocent neighbours never spell one. */
export function findProfanity(words: Words, { innocent }: Vocabulary): string | undefined {
  return words.find((word) => !innocent.has(word.replace(/s$/, "")) && matcher.hasMatch(word));
}
