import { anyOf, type Found, type Groups, pattern, type Rule } from "./rewrite.ts";

/** Between asterisks these are stage directions even in the middle of a sentence. */
const GESTURES = anyOf(`blushes chuckle chuckles chuckling gasp gasps giggle giggles giggling grins grinning
  laughs laughing nods nodding shrugs sigh sighs smiles smiling sniffles snuggles whispers whispering wink winks
  winking yawns yawning`);

/** These are ordinary words too ("big *waves* crash"), so they count only when set apart. */
const ACTIONS = anyOf(`applause beams blinks bounces bouncing bows cheers claps clapping clears coughs cuddles
  dances excited excitedly frowns gently gives grin growls happily hops hug hugs hugging hums jumps laugh laughter
  leans listens looks music nod pause pauses points pretends roars scratches shakes silence sings singing sits
  smile snores softly spins squeals stretches takes taps thinks thinking tilts twirls wags waits warmly waves
  waving whisper wiggles yawn`);

const LEAD_IN = String.raw`^(?:(?:teddy|he|\w+ly|big|soft|warm|gentle|little|long|short|dramatic) )?`;
const NOT_A_SUBJECT = String.raw`\b(?!!| (?:is|are|was|were|can|have|has)\b)`;
const GESTURE = new RegExp(LEAD_IN + GESTURES + NOT_A_SUBJECT, "i");
const ACTION = new RegExp(LEAD_IN + ACTIONS + NOT_A_SUBJECT, "i");
const MANNER = /^(?:in|with) an? [\w ,]{0,30}(?:voice|tone|whisper|smile|grin|wink)$/i;
const UNLISTED_ACTION = /^(?!always|sometimes)[a-z]{2,}[^isu\W]s (?!is |are |and |can |have )/;

/** The words before make the span a part of the sentence: "she *giggles*", "the baby *smiles*". */
const NEEDS_THE_WORD =
  /\b(?:i|he|she|it|who|that|and|to|is|are|was|were|of|always|never|(?:an?|the|his|her|my|your)(?: \w+)?) $/i;

function isDirection(words: string): boolean {
  return GESTURE.test(words) || ACTION.test(words) || MANNER.test(words);
}

function isSetApart({ before, after }: Found): boolean {
  return /(?:^|[.!?,"*)] ?)$/.test(before) && /^ ?(?:$|["*(\p{Lu}\d])|^[.!]$/u.test(after);
}

function dropMarkedDirection({ mark, words = "" }: Groups, found: Found): string | undefined {
  // Bold is mostly for headings and key words.
  if (mark === "**" && !GESTURE.test(words)) return undefined;
  if (isSetApart(found)) return isDirection(words) || UNLISTED_ACTION.test(words) ? " " : undefined;
  if (NEEDS_THE_WORD.test(found.before)) return undefined;
  const isSubject = found.before === "" && /^ \p{Ll}/u.test(found.after) && /^\p{Lu}/u.test(words);
  const trailsOff = /^(?:$| \p{Lu})/u.test(found.after) && !found.before.endsWith(": ") && isDirection(words);
  return (GESTURE.test(words) && !isSubject) || trailsOff ? " " : undefined;
}

export const STAGE_DIRECTIONS: readonly Rule[] = [
  {
    name: "direction in brackets",
    pattern: /[([][*_]?(?<words>[^()[\]*_]{1,120})[*_]?[)\]]/g,
    to: ({ words = "" }) => (isDirection(words.trim()) ? " " : undefined),
  },
  {
    name: "direction between asterisks or underscores",
    pattern: pattern`(?<![\w*])(?<mark>\*{1,2}|_)(?<words>\p{L}[^*_]{0,120})\k<mark>(?![\w*])`,
    to: dropMarkedDirection,
  },
];
