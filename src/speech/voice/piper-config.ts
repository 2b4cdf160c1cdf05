import { z } from "zod";
import { attempt, decodeText, MEGABYTE, readBytes, validate } from "../../common/index.ts";

const piperConfigSchema = z.object({
  audio: z.object({ sample_rate: z.int().min(8000).max(48_000) }),
  espeak: z.object({ voice: z.string() }),
  inference: z.object({ noise_scale: z.number(), length_scale: z.number(), noise_w: z.number() }),
  phoneme_id_map: z.record(z.string(), z.array(z.int())),
});

/** The `.onnx.json` file that comes with every Piper voice. */
export type PiperConfig = z.infer<typeof piperConfigSchema>;

export function readPiperConfig(path: string): Promise<PiperConfig> {
  return attempt(`read ${path}`, async () =>
    validate(piperConfigSchema, JSON.parse(decodeText(await readBytes(path, MEGABYTE))), path),
  );
}
