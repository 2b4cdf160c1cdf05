import {
  GGMLQuantizationType,
  type GGUFTypedMetadata,
  GGUFValueType,
  serializeGgufMetadata,
} from "@huggingface/gguf";
import { setFloat16 } from "@petamoriken/float16";
import type { Tensor } from "../safetensors.ts";

const ALIGNMENT = 32;
const BLOCK_VALUES = 32;
const BLOCK_BYTES = 2 + BLOCK_VALUES;

export type Metadata = Readonly<
  Record<string, { value: unknown; type: GGUFValueType; subType?: GGUFValueType }>
>;

/** The bytes of a GGUF file, with matrices in Q8_0 and vectors in float32. The same on every machine. */
export async function* writeGguf(metadata: Metadata, tensors: readonly Tensor[]): AsyncGenerator<Uint8Array> {
  const counts = {
    version: { value: 3, type: GGUFValueType.UINT32 },
    tensor_count: { value: BigInt(tensors.length), type: GGUFValueType.UINT64 },
  };
  const header = [serializeGgufMetadata({ ...counts, ...metadata } as GGUFTypedMetadata, { alignment: 1 })];
  let offset = 0;
  for (const tensor of tensors) {
    header.push(describe(tensor, offset));
    offset += aligned(storedSize(tensor));
  }
  yield padded(Buffer.concat(header));
  for (const tensor of tensors) {
    const values = await tensor.read();
    yield padded(isMatrix(tensor) ? quantize(values) : new Uint8Array(values.buffer));
  }
}

const isMatrix = (tensor: Tensor): boolean => tensor.shape.length > 1;
const aligned = (size: number): number => Math.ceil(size / ALIGNMENT) * ALIGNMENT;
const padded = (bytes: Uint8Array): Buffer => Buffer.concat([bytes], aligned(bytes.length));
const uint32 = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number): Buffer => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);

function storedSize(tensor: Tensor): number {
  const count = tensor.shape.reduce((product, size) => product * size);
  return isMatrix(tensor) ? (count / BLOCK_VALUES) * BLOCK_BYTES : count * Float32Array.BYTES_PER_ELEMENT;
}

function describe(tensor: Tensor, offset: number): Buffer {
  const name = Buffer.from(tensor.name);
  return Buffer.concat([
    uint64(name.length),
    name,
    uint32(tensor.shape.length),
    ...tensor.shape.toReversed().map(uint64),
    uint32(isMatrix(tensor) ? GGMLQuantizationType.Q8_0 : GGMLQuantizationType.F32),
    uint64(offset),
  ]);
}

/** Q8_0: each block of 32 values becomes one float16 scale and 32 signed bytes. */
export function quantize(values: Float32Array): Uint8Array {
  const out = new DataView(new ArrayBuffer((values.length / BLOCK_VALUES) * BLOCK_BYTES));
  for (let from = 0, to = 0; from < values.length; from += BLOCK_VALUES, to += BLOCK_BYTES) {
    let peak = 0;
    for (let i = 0; i < BLOCK_VALUES; i++) peak = Math.max(peak, Math.abs(values[from + i] ?? 0));
    const scale = peak / 127;
    setFloat16(out, to, scale, true);
    if (scale === 0) continue;
    for (let i = 0; i < BLOCK_VALUES; i++)
      out.setInt8(to + 2 + i, Math.round((values[from + i] ?? 0) / scale));
  }
  return new Uint8Array(out.buffer);
}
