/** Where a reader would draw breath: after a comma or the like, or before a word that starts a clause. */
const BREATH = /(?<=[,;:]) | (?=(?:because|but|when|while|which|until) )/g;
/** Such a word belongs to the one before it: "even when", "in which", "and because". */
const BOUND = /\b(?:and|or|even|just|only|not|is|it's|that's|all|nothing|in|of|on|at|to|for|from|with|a)$/i;
/** In characters. A shorter start is over before the rest is ready, and a shorter rest saves nothing. */
const SHORTEST = { start: 10, rest: 15 };

/** Cuts a sentence in spoken form where it can be said a piece at a time. Each piece but the last ends on a rising mark. */
export function splitClauses(sentence: string): string[] {
  const clauses: string[] = [];
  let from = 0;
  for (const { index } of sentence.matchAll(BREATH)) {
    const start = sentence.slice(from, index);
    if (start.length < SHORTEST.start || sentence.length - index < SHORTEST.rest || BOUND.test(start))
      continue;
    clauses.push(/[,;:]$/.test(start) ? start : `${start},`);
    from = index + 1;
  }
  return [...clauses, sentence.slice(from)];
}
