import { readFile } from "node:fs/promises";
import { floatsOf, loadOnnx, type OnnxModel, serveEngine, splitOnnx } from "../../models/engine.ts";
import { toPhonemes } from "./phonemes.ts";
import { OVERLAP_FRAMES, type Piece } from "./pieces.ts";
import type { PiperConfig } from "./piper-config.ts";

/** A sentence's tune and timing, not yet turned into sound. */
export interface Score {
  readonly frames: number;
  /** The first has a row of `frames` values for each of its channels. Any others say who is speaking. */
  readonly tensors: readonly { readonly data: Float32Array; readonly dims: readonly number[] }[];
}

/** It keeps nothing between calls. */
export interface PiperEngine {
  compose(text: string, isSteady: boolean): Promise<Score>;
  render(score: Score, piece: Piece): Promise<Float32Array>;
}

export interface PiperEngineConfig {
  readonly modelPath: string;
  readonly piper: PiperConfig;
  readonly stretch: number;
  readonly threads: number;
}

/** From here on the model is only convolutions, which take two thirds of its time and can do a sentence piece by piece. */
const VOCODER = "dec.conv_pre.weight";

serveEngine(async ({ modelPath, piper, stretch, threads }: PiperEngineConfig): Promise<PiperEngine> => {
  const [{ session, Tensor }, vocoder] = await loadHalves(modelPath, threads).catch((cause) => {
    throw new Error(`${modelPath} is damaged, or is not a Piper voice`, { cause });
  });
  const { noise_scale, length_scale, noise_w } = piper.inference;
  const idsOf = (symbol: string): number[] => piper.phoneme_id_map[symbol] ?? [];
  const padded = (symbol: string): number[] =>
    idsOf(symbol).length > 0 ? [...idsOf(symbol), ...idsOf("_")] : [];

  async function compose(text: string, isSteady: boolean): Promise<Score> {
    const phonemes = (await toPhonemes(text, piper.espeak.voice)).normalize("NFD");
    if (phonemes === "") return { frames: 0, tensors: [] };
    const ids = [...["^", ...phonemes].flatMap(padded), ...idsOf("$")];
    const outputs = await session.run({
      input: new Tensor("int64", ids.map(BigInt), [1, ids.length]),
      input_lengths: new Tensor("int64", [BigInt(ids.length)], [1]),
      scales: new Tensor(
        "float32",
        [isSteady ? 0 : noise_scale, length_scale * stretch, isSteady ? 0 : noise_w],
        [3],
      ),
      ...(session.inputNames.includes("sid") && { sid: new Tensor("int64", [0n], [1]) }),
    });
    const tensors = session.outputNames.map((name) => ({
      data: floatsOf(outputs, name),
      dims: outputs[name]?.dims ?? [],
    }));
    return { frames: vocoder ? (tensors[0]?.dims.at(-1) ?? 0) : 1, tensors };
  }

  const render: PiperEngine["render"] = async (score, piece) =>
    vocoder ? vocode(vocoder, score, piece) : (score.tensors[0]?.data ?? new Float32Array());

  // Finds a missing espeak-ng now, and takes the slow first run out of the child's first turn.
  await render(await compose("Hello.", true), { from: 0, to: 1 });
  return { compose, render };
});

/** A voice whose weights have other names stays in one piece, and its score is its sound. */
async function loadHalves(path: string, threads: number): Promise<[OnnxModel, OnnxModel?]> {
  const halves = splitOnnx(await readFile(path), VOCODER);
  if (!halves) return [await loadOnnx(path, threads)];
  return [await loadOnnx(halves[0], threads), await loadOnnx(halves[1], threads)];
}

async function vocode(
  { session, Tensor }: OnnxModel,
  { frames, tensors }: Score,
  piece: Piece,
): Promise<Float32Array> {
  const [from, to] = [Math.max(0, piece.from - OVERLAP_FRAMES), Math.min(frames, piece.to + OVERLAP_FRAMES)];
  const inputs = tensors.map(({ data, dims }, index) => {
    if (index > 0) return new Tensor(data, dims);
    const channels = data.length / frames;
    const part = new Float32Array(channels * (to - from));
    for (let row = 0; row < channels; row++)
      part.set(data.subarray(row * frames + from, row * frames + to), row * (to - from));
    return new Tensor(part, [1, channels, to - from]);
  });
  const feeds = Object.fromEntries(inputs.map((input, index) => [session.inputNames[index], input]));
  const samples = floatsOf(await session.run(feeds), "output");
  const perFrame = samples.length / (to - from);
  return samples.slice((piece.from - from) * perFrame, (piece.to - from) * perFrame);
}
