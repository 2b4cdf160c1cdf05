import { floatsOf, loadOnnx, serveEngine } from "../../models/engine.ts";
import { joinSamples, peakOf, VOICE_PEAK } from "../audio/samples.ts";
import { toPhonemes } from "./phonemes.ts";
import type { PiperConfig } from "./piper-config.ts";

export interface PiperEngine {
  synthesize(text: string, pauseMs: number): Promise<Float32Array>;
}

export interface PiperEngineConfig {
  readonly modelPath: string;
  readonly piper: PiperConfig;
  readonly stretch: number;
  readonly threads: number;
}

/** A sound quieter than this is not a voice, and is not amplified into a hiss. */
const FAINTEST_PEAK = 0.05;

serveEngine(async ({ modelPath, piper, stretch, threads }: PiperEngineConfig): Promise<PiperEngine> => {
  const { session, Tensor } = await loadOnnx(modelPath, threads).catch((cause) => {
    throw new Error(`${modelPath} is damaged, or is not a Piper voice`, { cause });
  });
  const { noise_scale, length_scale, noise_w } = piper.inference;
  const idsOf = (symbol: string): number[] => piper.phoneme_id_map[symbol] ?? [];
  const padded = (symbol: string): number[] =>
    idsOf(symbol).length > 0 ? [...idsOf(symbol), ...idsOf("_")] : [];

  async function synthesize(text: string, pauseMs: number): Promise<Float32Array> {
    const pause = new Float32Array(Math.round((pauseMs / 1000) * piper.audio.sample_rate));
    const phonemes = (await toPhonemes(text, piper.espeak.voice)).normalize("NFD");
    if (phonemes === "") return pause;
    const ids = [...["^", ...phonemes].flatMap(padded), ...idsOf("$")];
    const outputs = await session.run({
      input: new Tensor("int64", ids.map(BigInt), [1, ids.length]),
      input_lengths: new Tensor("int64", [BigInt(ids.length)], [1]),
      scales: new Tensor("float32", [noise_scale, length_scale * stretch, noise_w], [3]),
      ...(session.inputNames.includes("sid") && { sid: new Tensor("int64", [0n], [1]) }),
    });
    const samples = floatsOf(outputs, "output");
    const gain = VOICE_PEAK / Math.max(FAINTEST_PEAK, peakOf(samples));
    return joinSamples([samples.map((sample) => sample * gain), pause]);
  }

  // Finds a missing espeak-ng now, and takes the slow first run out of the child's first turn.
  await synthesize("Hello.", 0);
  return { synthesize };
});
