import { createWriteStream, existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { attempt } from "../../common/index.ts";
import { loadConverter } from "../../models/index.ts";
import { runPython } from "../run-python.ts";
import type { TrainingStage } from "./examples.ts";
import type { Plan } from "./plan.ts";
import type { Journal } from "./progress.ts";
import { adapterOf, runnerFor } from "./stages.ts";

/** Merges the last adapter into the base, and converts that as the base was converted. Returns the GGUF's path. */
export async function exportModel(plan: Plan, journal: Journal): Promise<string> {
  const { base, folder, settings, stages } = plan;
  const { quantization } = settings.model;
  const path = join(folder, `${basename(folder)}-${quantization}.gguf`);
  if (existsSync(path)) return path;

  const merged = join(folder, "merged");
  const adapter = adapterOf(plan, stages.at(-1) as TrainingStage);
  await journal.note({ stage: "export", share: 0 });
  await rm(merged, { recursive: true, force: true });
  await runPython({ ...runnerFor(plan), script: "merge.py", args: [base.folder, adapter, merged] });
  await journal.note({ share: 0.5 });
  const { more_weights: _, ...sources } = base.paths;
  await attempt(`write ${path}`, async () => {
    const bytes = (await loadConverter())(
      { ...sources, weights: join(merged, "model.safetensors") },
      quantization,
    );
    await pipeline(bytes, createWriteStream(`${path}.part`, { flush: true }));
    await rename(`${path}.part`, path);
  });
  await rm(merged, { recursive: true });
  return path;
}
