/** A shorter match after a gap is taken for chance, and costs little to evaluate again. */
const SHORTEST_REUSE = 16;

export interface Range {
  readonly start: number;
  readonly end: number;
}

export function commonPrefixLength<T>(a: readonly T[], b: readonly T[]): number {
  const differsAt = a.findIndex((item, index) => item !== b[index]);
  return differsAt === -1 ? a.length : differsAt;
}

/**
 * Where `cached` holds old turns that `history` has dropped. Cutting them out slides the later turns
 * into place; evaluating those again would stall a Pi for a minute.
 */
export function findDroppedTurns<T>(cached: readonly T[], history: readonly T[]): Range | undefined {
  const start = commonPrefixLength(cached, history);
  const rest = history.slice(start);
  let best: Range | undefined;
  let longest = SHORTEST_REUSE - 1;
  for (let end = start + 1; end + longest < cached.length; end++) {
    if (cached[end] !== rest[0]) continue;
    const length = commonPrefixLength(cached.slice(end), rest);
    if (length > longest) [best, longest] = [{ start, end }, length];
  }
  return best;
}
