import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { attempt } from "../../common/index.ts";
import { loadChatTokenizer } from "../../models/index.ts";
import { installPython } from "../run-python.ts";
import { type Card, writeCard } from "./card.ts";
import { type Examiner, examineBoth } from "./exam.ts";
import { exportModel } from "./exporting.ts";
import type { Plan } from "./plan.ts";
import type { Journal } from "./progress.ts";
import { runnerFor, trainStages } from "./stages.ts";

/** Does whatever of a run is not yet done. There is no card on a machine that only helps another to train. */
export async function tune(plan: Plan, examiner: Examiner, journal: Journal): Promise<Card | undefined> {
  await attempt(`make ${plan.folder}`, () => mkdir(plan.folder, { recursive: true }));
  await journal.note({ stage: "fetching" });
  const base = await plan.base.fetch();
  await installPython(runnerFor(plan));
  const outcomes = await trainStages(plan, await loadChatTokenizer(base), journal);
  if (!outcomes.every(({ isMainMachine }) => isMainMachine)) return undefined;
  const tuned = await exportModel(plan, journal);
  const card = await writeCard(
    plan,
    tuned,
    outcomes,
    await examineBoth(plan, { base, tuned }, examiner, journal),
  );
  await journal.note({ folder: plan.folder });
  return card;
}

/** It is moved aside first, so that a kill cannot leave half a run to resume. */
export async function forgetRun({ folder }: Plan): Promise<void> {
  const aside = `${folder}.deleted`;
  await attempt(`delete ${folder}`, async () => {
    await rm(aside, { recursive: true, force: true });
    if (existsSync(folder)) await rename(folder, aside);
    await rm(aside, { recursive: true, force: true });
  });
}
