import fc from "fast-check";
import { expect, it } from "vitest";
import { planPieces, willKeepUp } from "../../src/speech/voice/pieces.ts";

it("covers every frame once, in order", () => {
  const covers = (frames) => {
    const pieces = planPieces(frames);
    expect([...pieces.map(({ from }) => from), frames]).toEqual([0, ...pieces.map(({ to }) => to)]);
  };
  fc.assert(fc.property(fc.nat(3000), covers), { seed: 1 });
});

it("starts a quick voice after its first piece, and keeps a slow one back until it cannot stammer", () => {
  const pieces = planPieces(600);
  const startsAfter = (slowness) =>
    pieces.findIndex((piece, index) => willKeepUp(piece, pieces.slice(index + 1), slowness)) + 1;
  expect([0.1, 0.6, 50].map(startsAfter)).toEqual([1, 3, pieces.length]);
});
