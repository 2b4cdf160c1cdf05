import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { writeAtomically } from "../../common/index.ts";
import type { ChatTokenizer } from "../../models/index.ts";
import { runPython, type UvRun } from "../run-python.ts";
import { isLarge } from "./defaults.ts";
import { examplesFor, type TrainingStage } from "./examples.ts";
import { deviceMapFor } from "./gpus.ts";
import type { Plan } from "./plan.ts";
import type { Journal } from "./progress.ts";
import { pathIn } from "./recipe.ts";

const ATTENTION = ["q_proj", "k_proj", "v_proj", "o_proj"];
const MODULES = { attention: ATTENTION, all: [...ATTENTION, "gate_proj", "up_proj", "down_proj"] };

const eventSchema = z.object({ steps: z.int(), after: z.int(), losses: z.array(z.number()) });
const outcomeSchema = z.object({ losses: z.array(z.number()), isMainMachine: z.boolean() });
export type Outcome = z.infer<typeof outcomeSchema> & { readonly stage: TrainingStage };

export function isFinished(plan: Plan, stage: TrainingStage): boolean {
  return existsSync(join(adapterOf(plan, stage), "whole"));
}

export function adapterOf({ folder }: Plan, stage: TrainingStage): string {
  return join(folder, stage, "adapter");
}

/** The runner is given all that it needs, so its libraries are kept off the hub. */
export function runnerFor({ cacheFolder, folder }: Plan): UvRun {
  return {
    cacheFolder,
    log: join(folder, "runner.log"),
    env: { HF_HUB_OFFLINE: "1", TRL_EXPERIMENTAL_SILENCE: "1" },
  };
}

/** Trains each stage that is not yet finished, from its last checkpoint. */
export async function trainStages(
  plan: Plan,
  tokenizer: ChatTokenizer,
  journal: Journal,
): Promise<Outcome[]> {
  // Written afresh from the verified release, and all now, so that a fault in the last is not found hours later.
  for (const stage of plan.stages.filter((one) => !isFinished(plan, one))) {
    const rows = examplesFor(stage, plan.release, tokenizer, plan.settings.steps.length);
    await writeAtomically(dataOf(plan, stage), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  }
  const outcomes: Outcome[] = [];
  for (const stage of plan.stages) {
    if (!isFinished(plan, stage)) await train(plan, stage, tokenizer.endOfTurn, journal);
    const outcome = outcomeSchema.parse(
      JSON.parse(await readFile(join(adapterOf(plan, stage), "outcome.json"), "utf8")),
    );
    journal.noteLosses(stage, { steps: outcome.losses.length, after: 0, losses: outcome.losses });
    outcomes.push({ stage, ...outcome });
  }
  return outcomes;
}

function dataOf({ folder }: Plan, stage: TrainingStage): string {
  return join(folder, stage, "examples.jsonl");
}

async function train(plan: Plan, stage: TrainingStage, endOfTurn: number, journal: Journal): Promise<void> {
  const { accelerate } = plan.settings.machine;
  const runner = runnerFor(plan);
  // Accelerate's own config says which cards it takes.
  const cards: Record<string, string> = accelerate
    ? {}
    : { CUDA_VISIBLE_DEVICES: plan.gpus.map(({ uuid }) => uuid).join(",") };
  await journal.note({ stage, share: 0 });
  await runPython({
    ...runner,
    script: "tune.py",
    args: [JSON.stringify(jobFor(plan, stage, endOfTurn))],
    env: { ...runner.env, ...cards },
    launcher: accelerate
      ? ["accelerate", "launch", "--config_file", pathIn(plan.recipe, accelerate)]
      : undefined,
    onLine: (line) => {
      if (line.startsWith("teddy {"))
        journal.noteLosses(stage, eventSchema.parse(JSON.parse(line.slice("teddy ".length))));
    },
  });
}

/** As `Job` in the runner has it. */
function jobFor(plan: Plan, stage: TrainingStage, endOfTurn: number): object {
  const { settings, stages, base, gpus } = plan;
  const { machine, lora } = settings;
  const earlier = stages[stages.indexOf(stage) - 1];
  return {
    run: `${plan.fingerprint} ${stage}`,
    method: stage === "preference" ? settings.preference.method : "sft",
    base: base.folder,
    data: dataOf(plan, stage),
    folder: join(plan.folder, stage),
    earlier_adapter: earlier ? adapterOf(plan, earlier) : null,
    end_of_turn: endOfTurn,
    seed: settings.model.seed,
    ...lora,
    modules: MODULES[lora.modules],
    ...settings.steps,
    epochs: settings[stage].epochs,
    learning_rate: settings[stage].learning_rate,
    micro_batch: machine.micro_batch,
    on_gpu: gpus.length > 0,
    is_shared: machine.accelerate !== "",
    four_bit: machine.four_bit,
    saves_memory: isLarge(base.model),
    save_every: machine.save_every,
    device_map: deviceMapFor(gpus, plan.shape.num_hidden_layers),
  };
}
