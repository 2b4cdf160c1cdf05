import { stemmer } from "stemmer";
import { spokenForm } from "../../speech/index.ts";
import { wordsOf } from "../records/text.ts";

const COMMON = new Set(
  `a about after again all also am an and any are as at be because been before being but by called can cant could
   did didnt do does doesnt doing dont for from get gets go goes going got had has have he her here him his how i
   id if ill im in into is isnt it its ive just know let lets like made make makes many may me might more most much
   must my no not now of off oh ok okay on only or other our out over please really right said say says she should
   so some teddy tell than that thats the their them then there theres these they theyre thing things think this
   those to too up us very want was we well were what whats when where which while who why will with would yes
   you your youre yours`.split(/\s+/),
);

/** As they are said, so that "7" and "seven" are one word. */
function spokenWordsOf(text: string): string[] {
  return wordsOf(/\d/.test(text) ? spokenForm(text) : text);
}

export function contentWordsOf(text: string): string[] {
  return wordsOf(text).filter((word) => !COMMON.has(word));
}

export function termsOf(text: string): Set<string> {
  const words = spokenWordsOf(text).filter((word) => !COMMON.has(word));
  return new Set(words.map(stemmer));
}
