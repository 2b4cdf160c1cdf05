import { englishDataset, englishRecommendedTransformers, RegExpMatcher } from "obscenity";
import type { Words } from "./vocabulary.ts";

const matcher = new RegExpMatcher({ ...englishDataset.build(), ...englishRecommendedTransformers });

/** The first obscene word. Each is judged alone, so that two innocent neighbours never spell one. */
export function findProfanity(words: Words): string | undefined {
  return words.find((word) => matcher.hasMatch(word));
}
