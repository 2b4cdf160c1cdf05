import type { Model } from "../../models/index.ts";
import { FIELDS, type Section, type Settings, type Written } from "./fields.ts";

export const DEFAULT_BASE = "smollm3-3b";
const LARGE = 1_000_000_000;

/** A base is published in bfloat16. */
export function parametersOf({ files }: Model): number {
  const weights = Object.values(files).filter(({ path }) => path.endsWith(".safetensors"));
  return weights.reduce((sum, file) => sum + ("size" in file ? file.size / 2 : 0), 0);
}

export function isLarge(base: Model): boolean {
  return parametersOf(base) >= LARGE;
}

/** The large class has the research's proven run. A small model needs a higher rate to learn as much. */
export function defaultsFor(base: Model, hasGpu: boolean): Settings {
  const rate = isLarge(base) ? 1e-4 : 5e-4;
  return {
    model: { base: base.id, quantization: base.converted?.quantization ?? "Q4_0", seed: 1 },
    curriculum: { folder: "", trust: "", practice: false },
    lora: { rank: 16, alpha: 32, dropout: 0.05, modules: "attention" },
    steps: { batch: 8, length: 512, schedule: "cosine", warmup: 0.03 },
    pretraining: { epochs: 1, learning_rate: rate / 2 },
    fine_tuning: { epochs: 3, learning_rate: rate },
    preference: { method: "orpo", epochs: 1, learning_rate: rate / 10 },
    exam: { sample: 1000, category: "", settings: "" },
    machine: {
      device: "auto",
      gpus: 1,
      four_bit: hasGpu && isLarge(base),
      micro_batch: 2,
      save_every: 10,
      accelerate: "",
    },
  };
}

export function withDefaults(written: Written, base: Model, hasGpu: boolean): Settings {
  const defaults = defaultsFor(base, hasGpu);
  const sections = (Object.keys(FIELDS) as Section[]).map((name) => [
    name,
    { ...defaults[name], ...written[name] },
  ]);
  const settings: Settings = Object.fromEntries(sections);
  const isOdd = settings.steps.batch % 2 === 1 && written.machine?.micro_batch === undefined;
  return isOdd ? { ...settings, machine: { ...settings.machine, micro_batch: 1 } } : settings;
}
