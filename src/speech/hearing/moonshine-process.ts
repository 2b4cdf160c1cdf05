import { readFile } from "node:fs/promises";
import { Tokenizer } from "@huggingface/tokenizers";
import type { Tensor } from "onnxruntime-node";
import { floatsOf, loadOnnx, type OnnxModel, serveEngine } from "../../models/engine.ts";
import { HEARING_RATE, joinSamples } from "../audio/samples.ts";
import type { Transcriber } from "./transcriber.ts";

export type MoonshineEngine = Transcriber;

export interface MoonshineConfig {
  readonly encoderPath: string;
  readonly decoderPath: string;
  readonly tokenizerPath: string;
  readonly threads: number;
}

const START = 1;
const END = 2;
/** Faster than anyone speaks. It ends a decoder that has begun to loop. */
const MOST_TOKENS_PER_SECOND = 7;
/** The encoder's convolutions need some length to work on. */
const FEWEST_SAMPLES = HEARING_RATE / 2;

serveEngine(async (config: MoonshineConfig): Promise<MoonshineEngine> => {
  const encoder = await loadOnnx(config.encoderPath, config.threads);
  const decoder = await loadOnnx(config.decoderPath, config.threads);
  const tokenizer = new Tokenizer(JSON.parse(await readFile(config.tokenizerPath, "utf8")), {});

  return {
    async transcribe(clip) {
      const samples = joinSamples([clip, new Float32Array(Math.max(0, FEWEST_SAMPLES - clip.length))]);
      const encoded = await encoder.session.run({
        input_values: new encoder.Tensor(samples, [1, samples.length]),
      });
      const logProbabilitiesAfter = startDecoding(decoder, encoded.last_hidden_state as Tensor);

      let next = await logProbabilitiesAfter(START);
      // Moonshine gives up on a fifth of children's sentences, which it gets mostly right if made to try.
      const chanceOfNoWords = Math.exp(next[END] ?? 0);
      next[END] = Number.NEGATIVE_INFINITY;
      next = logSoftmax(next);

      const tokens: number[] = [];
      let logProbability = 0;
      while (tokens.length < (samples.length / HEARING_RATE) * MOST_TOKENS_PER_SECOND) {
        const token = indexOfLargest(next);
        tokens.push(token);
        logProbability += next[token] ?? 0;
        if (token === END) break;
        next = await logProbabilitiesAfter(token);
      }
      const text = tokenizer.decode(tokens, { skip_special_tokens: true }).trim();
      return { text, chanceOfNoWords, confidence: logProbability / tokens.length };
    },
  };
});

/** Returns a function that feeds the decoder one token, and keeps its attention cache between calls. */
function startDecoding(
  { session, Tensor }: OnnxModel,
  encoded: Tensor,
): (token: number) => Promise<Float32Array> {
  const cache: Record<string, Tensor> = {};
  for (const input of session.inputMetadata) {
    if (!input.isTensor || !input.name.startsWith("past_key_values")) continue;
    const [, heads, , headSize] = input.shape;
    cache[input.name] = new Tensor("float32", [], [1, Number(heads), 0, Number(headSize)]);
  }
  let isFirst = true;
  return async (token) => {
    const outputs = await session.run({
      ...cache,
      input_ids: new Tensor("int64", [BigInt(token)], [1, 1]),
      encoder_hidden_states: encoded,
      use_cache_branch: new Tensor("bool", [!isFirst], [1]),
    });
    for (const name of Object.keys(cache)) {
      // Attention over the sound is worked out once; later steps return it empty.
      if (isFirst || name.includes(".decoder.")) {
        cache[name] = outputs[name.replace("past_key_values", "present")] as Tensor;
      }
    }
    isFirst = false;
    return logSoftmax(floatsOf(outputs, "logits"));
  };
}

function indexOfLargest(values: Float32Array): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if ((values[i] ?? 0) > (values[best] ?? 0)) best = i;
  return best;
}

/** In place. */
function logSoftmax(logits: Float32Array): Float32Array {
  const largest = logits[indexOfLargest(logits)] ?? 0;
  let sum = 0;
  for (let i = 0; i < logits.length; i++) sum += Math.exp((logits[i] ?? 0) - largest);
  const shift = largest + Math.log(sum);
  for (let i = 0; i < logits.length; i++) logits[i] = (logits[i] ?? 0) - shift;
  return logits;
}
