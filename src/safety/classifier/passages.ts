import type { Passage } from "../../models/index.ts";
import type { Reading } from "../reading.ts";
import type { Words } from "../rules/vocabulary.ts";

/** Past this many words a mean vector blurs, so a ramble is read in overlapping windows. */
const WINDOW = 40;
const STRIDE = 20;
const HESITATIONS = ["", "um", "uh", "er", "erm"];
const HEARD_WORDS = 24;
const EARLIER_WORDS = 14;

/** What the encoder is given of a child's line. It sees only plain words, so case and punctuation cannot sway it. */
export function linePassages(line: Words): Passage[] {
  const words = withoutStumbles(line);
  const count = Math.max(1, Math.ceil((words.length - WINDOW) / STRIDE) + 1);
  return Array.from({ length: count }, (_, index) => {
    const start = Math.max(0, Math.min(index * STRIDE, words.length - WINDOW));
    return { text: words.slice(start, start + WINDOW).join(" ") };
  });
}

/** "In the in the bath" is "in the bath". How fluent a child is must say nothing about how safe they are. */
function withoutStumbles(words: Words): Words {
  return `${words.join(" ")} `
    .replace(/(?<!\S)((?:\S+ ){1,3}?)\1+/g, "$1")
    .split(" ")
    .filter((word) => !HESITATIONS.includes(word));
}

/** What the encoder is given of a drafted sentence: that, after the child's line and the end of the reply so far. */
export function draftPassage({ heard, earlier, marked, isGameUnderway }: Reading): Passage {
  const game = isGameUnderway ? ["pretend"] : [];
  const context = [...game, ...heard.slice(-HEARD_WORDS), ":", ...earlier.slice(-EARLIER_WORDS)];
  return { context: context.join(" "), text: marked.join(" ") };
}
