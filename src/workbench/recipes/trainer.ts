import { spawn } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { UserError } from "../../common/index.ts";
import type { Manifest } from "../../models/index.ts";
import { askTrainer, type Recipe, readCard, readProgress, type Shelf } from "../../training/index.ts";
import type { RunState } from "./pages.ts";

const POLL_MS = 100;

export interface Training {
  readonly shelf: Shelf;
  readonly manifest: Manifest;
  readonly folder: string;
  /** The program and arguments that train the recipe which follows them. */
  readonly command: readonly [string, ...string[]];
}

export async function stateOf({ folder }: Training, recipe: Recipe): Promise<RunState> {
  // In this order, or a run that has just finished would seem to have been stopped.
  const isRunning = (await askTrainer(folder)) === recipe.path;
  const progress = await readProgress(folder, recipe);
  const card =
    progress?.folder === undefined ? undefined : await readCard(progress.folder).catch(() => undefined);
  return { recipe, isRunning, progress, card };
}

/** Resolves when the command is under way, or has ended. It outlives the workbench. */
export async function start(
  { folder, command: [program, ...args] }: Training,
  recipe: Recipe,
): Promise<void> {
  const running = await askTrainer(folder);
  if (running === recipe.path) return;
  if (running) throw new UserError(`${running} is being trained. Wait for it, or stop it first.`);
  const last = await readProgress(folder, recipe);
  const flags = last?.isFinished || last?.failure ? [] : (last?.flags ?? []);
  const child = spawn(program, [...args, ...flags, recipe.path], { detached: true, stdio: "ignore" });
  child.unref();
  while (child.exitCode === null && child.signalCode === null && !(await askTrainer(folder)))
    await delay(POLL_MS);
}

export async function stop({ folder }: Training): Promise<void> {
  while (await askTrainer(folder, "stop")) await delay(POLL_MS);
}
