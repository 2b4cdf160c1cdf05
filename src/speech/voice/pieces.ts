/** Frames `from` up to `to` of a sentence. A frame is about 12 ms of sound. */
export interface Piece {
  readonly from: number;
  readonly to: number;
}

/** The first is short, so that it is heard soon. Later ones grow, since each is made with an overlap that is thrown away. */
const FRAMES = { first: 32, most: 128 };
/** A sample depends on no frame further away than this, so the pieces join into exactly the sound of the whole. */
export const OVERLAP_FRAMES = 12;
/** The next piece may find the board busier than the last did. */
const CAUTION = 1.5;

export function planPieces(frames: number): Piece[] {
  const pieces: Piece[] = [];
  for (let from = 0, size = FRAMES.first; from < frames; from += size, size = Math.min(2 * size, FRAMES.most))
    pieces.push({ from, to: Math.min(frames, from + size) });
  return pieces;
}

/**
 * Whether each piece after `made` will be ready before it is due, if the sentence starts to play now.
 * `slowness` is the time that `made` took, over the time that it lasts. A late piece would be a stammer.
 */
export function willKeepUp(made: Piece, rest: readonly Piece[], slowness: number): boolean {
  const work = ({ from, to }: Piece): number => to - Math.max(0, from - OVERLAP_FRAMES) + OVERLAP_FRAMES;
  const perFrame = (CAUTION * slowness * (made.to - made.from)) / work(made);
  let readyAt = 0;
  return rest.every((piece) => {
    readyAt += perFrame * work(piece);
    return readyAt <= piece.from;
  });
}
