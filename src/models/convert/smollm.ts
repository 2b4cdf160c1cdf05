import { open, readFile } from "node:fs/promises";
import { GGUFValueType } from "@huggingface/gguf";
import { z } from "zod";
import { listTensors, type Tensor } from "../safetensors.ts";
import { type Metadata, type StoredTensor, writeGguf } from "./gguf-writer.ts";
import { QUANTIZATIONS, type Quantization } from "./quantize.ts";

const sourcesSchema = z.object({
  weights: z.string(),
  more_weights: z.string().optional(),
  config: z.string(),
  tokenizer: z.string(),
  chat: z.string().optional(),
});

const configSchema = z.object({
  model_type: z.enum(["llama", "smollm3"]),
  bos_token_id: z.int(),
  eos_token_id: z.int(),
  hidden_size: z.int(),
  intermediate_size: z.int(),
  max_position_embeddings: z.int(),
  num_attention_heads: z.int(),
  num_hidden_layers: z.int(),
  num_key_value_heads: z.int(),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
});
type Config = z.infer<typeof configSchema>;

const tokenizerSchema = z.object({
  added_tokens: z.array(z.object({ id: z.int(), content: z.string() })),
  model: z.object({
    vocab: z.record(z.string(), z.int()),
    merges: z.array(z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(" "))])),
  }),
});

const chatSchema = z.object({ chat_template: z.string() });

/**
 * llama.cpp's name for how each generation cuts text into words, and the type of its embeddings. Those also choose each
 * next token, which suffers most from coarse steps. On Arm, llama.cpp keeps Q8_0 ones twice, and SmolLM3's are too large for that.
 */
const GENERATIONS = {
  llama: { words: "smollm", embeddings: QUANTIZATIONS.Q8_0 },
  smollm3: { words: "llama-bpe", embeddings: QUANTIZATIONS.Q5_1 },
} as const;

/**
 * SmolLM3's own template puts today's date in the prompt, which a toy may not know and which would spoil the saved
 * persona each midnight. It also opens every reply with four tokens of empty reasoning. Here only a reply with none
 * before it has those, since after one plain reply the model does not reason.
 */
const PLAIN_TEMPLATE = [
  "{% set opening = '<think>\\n\\n</think>\\n' if messages | length <= 3 else '' %}",
  "{% for message in messages %}",
  "{{ '<|im_start|>' + message.role + '\\n' }}",
  "{% if message.role == 'assistant' and loop.last %}{{ opening }}{% endif %}",
  "{{ message.content + '<|im_end|>\\n' }}",
  "{% endfor %}",
  "{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' + opening }}{% endif %}",
].join("");

const GGUF_NAMES: Readonly<Record<string, string>> = {
  embed_tokens: "token_embd",
  norm: "output_norm",
  input_layernorm: "attn_norm",
  post_attention_layernorm: "ffn_norm",
  q_proj: "attn_q",
  k_proj: "attn_k",
  v_proj: "attn_v",
  o_proj: "attn_output",
  gate_proj: "ffn_gate",
  up_proj: "ffn_up",
  down_proj: "ffn_down",
};

const NORMAL_TOKEN = 1;
const CONTROL_TOKEN = 3;

/** Converts a SmolLM2 or SmolLM3 checkpoint, given as paths by role, so that a first try needs no Python or PyTorch. */
export async function* ggufFromSmolLm(
  paths: Readonly<Record<string, string>>,
  type: keyof typeof QUANTIZATIONS,
): AsyncGenerator<Uint8Array> {
  const sources = sourcesSchema.parse(paths);
  const readJson = async (path: string): Promise<unknown> => JSON.parse(await readFile(path, "utf8"));
  const config = configSchema.parse(await readJson(sources.config));
  const metadata = {
    ...architecture(config, QUANTIZATIONS[type]),
    ...vocabulary(tokenizerSchema.parse(await readJson(sources.tokenizer)), config),
    "tokenizer.chat_template": text(
      sources.chat ? chatSchema.parse(await readJson(sources.chat)).chat_template : PLAIN_TEMPLATE,
    ),
  };
  const shards = [sources.weights, sources.more_weights].filter((path) => path !== undefined);
  const files = await Promise.all(shards.map((path) => open(path)));
  try {
    const tensors = (await Promise.all(files.map(listTensors)))
      .flat()
      .map((tensor) => forLlamaCpp(tensor, config, QUANTIZATIONS[type]));
    yield* writeGguf(metadata, tensors);
  } finally {
    await Promise.all(files.map((file) => file.close()));
  }
}

type Entry = Metadata[string];
const text = (value: string): Entry => ({ value, type: GGUFValueType.STRING });
const count = (value: number): Entry => ({ value, type: GGUFValueType.UINT32 });
const real = (value: number): Entry => ({ value, type: GGUFValueType.FLOAT32 });
const list = (value: unknown[], subType: GGUFValueType): Entry => ({
  value,
  type: GGUFValueType.ARRAY,
  subType,
});

const headSize = (config: Config): number => config.hidden_size / config.num_attention_heads;

function architecture(config: Config, { fileType }: Quantization): Metadata {
  const name = config.model_type;
  return {
    "general.architecture": text(name),
    "general.file_type": count(fileType),
    "general.quantization_version": count(2),
    [`${name}.block_count`]: count(config.num_hidden_layers),
    [`${name}.context_length`]: count(config.max_position_embeddings),
    [`${name}.embedding_length`]: count(config.hidden_size),
    [`${name}.feed_forward_length`]: count(config.intermediate_size),
    [`${name}.attention.head_count`]: count(config.num_attention_heads),
    [`${name}.attention.head_count_kv`]: count(config.num_key_value_heads),
    [`${name}.attention.layer_norm_rms_epsilon`]: real(config.rms_norm_eps),
    [`${name}.rope.dimension_count`]: count(headSize(config)),
    [`${name}.rope.freq_base`]: real(config.rope_theta),
  };
}

function vocabulary({ model, added_tokens }: z.infer<typeof tokenizerSchema>, config: Config): Metadata {
  const added = Object.fromEntries(added_tokens.map(({ content, id }) => [content, id]));
  const tokens = Object.entries({ ...model.vocab, ...added })
    .sort(([, a], [, b]) => a - b)
    .map(([token]) => token);
  const controls = new Set(added_tokens.map(({ id }) => id));
  const kinds = tokens.map((_, id) => (controls.has(id) ? CONTROL_TOKEN : NORMAL_TOKEN));
  return {
    "tokenizer.ggml.model": text("gpt2"),
    "tokenizer.ggml.pre": text(GENERATIONS[config.model_type].words),
    "tokenizer.ggml.tokens": list(tokens, GGUFValueType.STRING),
    "tokenizer.ggml.token_type": list(kinds, GGUFValueType.INT32),
    "tokenizer.ggml.merges": list(model.merges, GGUFValueType.STRING),
    "tokenizer.ggml.bos_token_id": count(config.bos_token_id),
    "tokenizer.ggml.eos_token_id": count(config.eos_token_id),
    "tokenizer.ggml.add_bos_token": { value: false, type: GGUFValueType.BOOL },
  };
}

function forLlamaCpp(tensor: Tensor, config: Config, usual: Quantization): StoredTensor {
  const [, layer, part = ""] =
    tensor.name.match(/^model\.(?:layers\.(\d+)\.)?(?:\w+\.)?(\w+)\.weight$/) ?? [];
  const name = GGUF_NAMES[part];
  if (!name) throw new Error(`the tensor ${tensor.name} is not one of SmolLM's`);
  const isRotated = name === "attn_q" || name === "attn_k";
  const quantization = name === "token_embd" ? GENERATIONS[config.model_type].embeddings : usual;
  return {
    quantization: tensor.shape.length > 1 ? quantization : undefined,
    name: layer ? `blk.${layer}.${name}.weight` : `${name}.weight`,
    shape: tensor.shape,
    read: isRotated ? () => interleaveHeads(tensor, headSize(config)) : tensor.read,
  };
}

/** The checkpoint rotates each head's first half against its second. llama.cpp rotates neighbouring rows. */
async function interleaveHeads(tensor: Tensor, headSize: number): Promise<Float32Array> {
  const values = await tensor.read();
  const [rows = 0, width = 0] = tensor.shape;
  const out = new Float32Array(values.length);
  for (let row = 0; row < rows; row++) {
    const inHead = row % headSize;
    const from = row - inHead + Math.floor(inHead / 2) + (inHead % 2) * (headSize / 2);
    out.set(values.subarray(from * width, (from + 1) * width), row * width);
  }
  return out;
}
