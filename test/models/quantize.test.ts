import { getFloat16 } from "@petamoriken/float16";
import { expect, it } from "vitest";
import { QUANTIZATIONS, quantize } from "../../src/models/convert/quantize.ts";

/** As llama.cpp reads a block. */
const nibble = (block, at, index) => (block.getUint8(at + (index % 16)) >> (index < 16 ? 0 : 4)) & 15;
const LEVEL = {
  Q8_0: (block, index) => block.getInt8(2 + index),
  Q5_1: (block, index) => nibble(block, 8, index) + 16 * ((block.getUint32(4, true) >>> index) & 1),
  Q4_0: (block, index) => nibble(block, 2, index) - 8,
};

it.each([
  ["Q8_0", 1 / 127],
  ["Q5_1", 1 / 30],
  ["Q4_0", 1 / 8],
])("stores values as %s to within one step", (type, step) => {
  const values = Float32Array.from({ length: 96 }, (_, index) => (index < 64 ? Math.sin(index * 7) : 0));
  const { buffer } = quantize(values, QUANTIZATIONS[type]);
  for (const [index, value] of values.entries()) {
    const block = new DataView(buffer, Math.floor(index / 32) * QUANTIZATIONS[type].blockBytes);
    const least = type === "Q5_1" ? getFloat16(block, 2, true) : 0;
    const stored = least + getFloat16(block, 0, true) * LEVEL[type](block, index % 32);
    expect(Math.abs(stored - value)).toBeLessThanOrEqual(step);
  }
});
