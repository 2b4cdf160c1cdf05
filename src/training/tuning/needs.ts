import { existsSync } from "node:fs";
import { pythonFolder } from "../run-python.ts";
import { parametersOf } from "./defaults.ts";
import { ggufOf } from "./exporting.ts";
import type { Plan } from "./plan.ts";
import { diskNeeds, memoryNeeds, mergingNeed, type Need } from "./room.ts";
import { isFinished } from "./stages.ts";

const PYTHON_BYTES = 6.5e9;
/** For each parameter: the merged weights, the GGUF at its largest, and the checkpoints. */
const WORKING_BYTES = 3.5;

/** For what is still to do, so that a resume is not refused over a stage that it has finished. */
export async function needsOf(plan: Plan, isFresh = false): Promise<Need[]> {
  const { base, stages, cacheFolder, folder } = plan;
  const left = stages.filter((stage) => isFresh || !isFinished(plan, stage));
  if (left.length === 0 && existsSync(ggufOf(plan))) return [];
  const memory =
    left.length > 0
      ? memoryNeeds({ ...plan, base: base.model, hasPairs: left.includes("preference") })
      : [mergingNeed(base.model)];
  const disk = await diskNeeds([
    ...(await base.stillToFetch()),
    { bytes: existsSync(pythonFolder(cacheFolder)) ? 0 : PYTHON_BYTES, folder: cacheFolder },
    { bytes: parametersOf(base.model) * WORKING_BYTES, folder },
  ]);
  return [...memory, ...disk];
}
