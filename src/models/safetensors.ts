import { type FileHandle, open } from "node:fs/promises";
import { z } from "zod";

const LENGTH_BYTES = 8;

const entrySchema = z.object({
  dtype: z.literal("BF16"),
  shape: z.array(z.int()),
  data_offsets: z.tuple([z.int(), z.int()]),
});

export interface Tensor {
  readonly name: string;
  /** Outermost dimension first. */
  readonly shape: readonly number[];
  read(): Promise<Float32Array>;
}

/** The tensors of a bfloat16 safetensors file, each read only when asked for. */
export async function listTensors(file: FileHandle): Promise<Tensor[]> {
  const readBytes = async (start: number, length: number): Promise<Buffer> =>
    (await file.read(Buffer.alloc(length), 0, length, start)).buffer;

  const headerLength = Number((await readBytes(0, LENGTH_BYTES)).readBigUInt64LE());
  const { __metadata__, ...entries } = JSON.parse((await readBytes(LENGTH_BYTES, headerLength)).toString());
  return Object.entries(z.record(z.string(), entrySchema).parse(entries)).map(([name, entry]) => ({
    name,
    shape: entry.shape,
    async read() {
      const [start, end] = entry.data_offsets;
      return widen(await readBytes(LENGTH_BYTES + headerLength + start, end - start));
    },
  }));
}

/** A bfloat16 is the top half of a float32. */
function widen(bytes: Buffer): Float32Array {
  const words = new Uint32Array(new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2));
  for (let i = 0; i < words.length; i++) words[i] = (words[i] ?? 0) << 16;
  return new Float32Array(words.buffer);
}

/** Every tensor of a small file, by name. */
export async function readTensors(path: string): Promise<Map<string, Float32Array>> {
  const file = await open(path);
  try {
    const tensors = await listTensors(file);
    return new Map(await Promise.all(tensors.map(async ({ name, read }) => [name, await read()] as const)));
  } finally {
    await file.close();
  }
}
