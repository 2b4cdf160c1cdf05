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

export function ggufOf({ folder, settings }: Plan): string {
  return join(folder, `${basename(folder)}-${settings.model.quantization}.gguf`);
}

const scratchOf = ({ folder }: Plan): string => join(folder, "export");

/** An export that was stopped leaves gigabytes, and is begun again. */
export function clearExport(plan: Plan): Promise<void> {
  return rm(scratchOf(plan), { recursive: true, force: true });
}

/** Merges the last adapter into the base, and converts that as the base was converted. Returns the GGUF's path. */
export async function exportModel(plan: Plan, journal: Journal): Promise<string> {
  const { base, settings, stages } = plan;
  const [path, scratch] = [ggufOf(plan), scratchOf(plan)];
  if (existsSync(path)) return path;

  const adapter = adapterOf(plan, stages.at(-1) as TrainingStage);
  await journal.note({ stage: "export", share: 0 });
  await runPython({ ...runnerFor(plan), script: "merge.py", args: [base.folder, adapter, scratch] });
  await journal.note({ share: 0.5 });
  const { more_weights: _, ...sources } = base.paths;
  await attempt(`write ${path}`, async () => {
    const [weights, part] = [join(scratch, "model.safetensors"), join(scratch, "model.gguf")];
    const bytes = (await loadConverter())({ ...sources, weights }, settings.model.quantization);
    await pipeline(bytes, createWriteStream(part, { flush: true }));
    await rename(part, path);
  });
  await clearExport(plan);
  return path;
}
