import { GGMLQuantizationType } from "@huggingface/gguf";
import { setFloat16 } from "@petamoriken/float16";

export const BLOCK_VALUES = 32;
const HALF = BLOCK_VALUES / 2;

/** Each block of 32 values is stored as a float16 scale, and a small whole number for each. */
export interface Quantization {
  readonly tensorType: GGMLQuantizationType;
  /** llama.cpp's number for a model that is mostly of this type. */
  readonly fileType: number;
  readonly blockBytes: number;
  store(block: Float32Array, out: DataView, at: number): void;
}

export const QUANTIZATIONS = {
  Q8_0: {
    tensorType: GGMLQuantizationType.Q8_0,
    fileType: 7,
    blockBytes: 2 + BLOCK_VALUES,
    store(block, out, at) {
      const scale = Math.abs(peakOf(block)) / 127;
      setFloat16(out, at, scale, true);
      for (let i = 0; i < BLOCK_VALUES; i++) out.setInt8(at + 2 + i, stepsIn(block[i] ?? 0, scale));
    },
  },
  Q5_1: {
    tensorType: GGMLQuantizationType.Q5_1,
    fileType: 9,
    blockBytes: 8 + HALF,
    // Its 32 levels count up from the block's least value. Their fifth bits are kept apart, in one word.
    store(block, out, at) {
      const least = Math.min(...block);
      const scale = (Math.max(...block) - least) / 31;
      const level = (index: number): number => stepsIn((block[index] ?? 0) - least, scale);
      let fifthBits = 0;
      for (let i = 0; i < BLOCK_VALUES; i++) fifthBits |= (level(i) >> 4) << i;
      setFloat16(out, at, scale, true);
      setFloat16(out, at + 2, least, true);
      out.setInt32(at + 4, fifthBits, true);
      storeNibbles(out, at + 8, (index) => level(index) & 15);
    },
  },
  Q4_0: {
    tensorType: GGMLQuantizationType.Q4_0,
    fileType: 2,
    blockBytes: 2 + HALF,
    store(block, out, at) {
      // The levels run from -8 to 7, so the peak is given the longer side.
      const scale = peakOf(block) / -8;
      setFloat16(out, at, scale, true);
      storeNibbles(out, at + 2, (index) => Math.min(15, stepsIn(block[index] ?? 0, scale) + 8));
    },
  },
} as const satisfies Record<string, Quantization>;

export function quantize(values: Float32Array, { blockBytes, store }: Quantization): Uint8Array {
  const out = new DataView(new ArrayBuffer((values.length / BLOCK_VALUES) * blockBytes));
  for (let from = 0, to = 0; from < values.length; from += BLOCK_VALUES, to += blockBytes)
    store(values.subarray(from, from + BLOCK_VALUES), out, to);
  return new Uint8Array(out.buffer);
}

/** The value that is furthest from zero. */
function peakOf(block: Float32Array): number {
  let peak = 0;
  for (let i = 0; i < BLOCK_VALUES; i++) if (Math.abs(block[i] ?? 0) > Math.abs(peak)) peak = block[i] ?? 0;
  return peak;
}

function stepsIn(value: number, scale: number): number {
  return scale === 0 ? 0 : Math.round(value / scale);
}

function storeNibbles(out: DataView, at: number, nibble: (index: number) => number): void {
  for (let i = 0; i < HALF; i++) out.setUint8(at + i, nibble(i) | (nibble(HALF + i) << 4));
}
