import { resolve } from "node:path";
import { logsIn, readRun } from "../../battery-teddy/index.ts";
import { loadGold, loadRubric } from "../../curriculum/index.ts";
import { startWorkbench } from "../../workbench/index.ts";
import { findFolders } from "../folders.ts";
import { print, tell } from "../output.ts";
import { type CurriculumOptions, folderOf } from "./curricula/shared.ts";

export async function workbench(
  logs: readonly string[],
  options: CurriculumOptions & { readonly port: number },
): Promise<void> {
  const named = await Promise.all(logs.map(async (log) => resolve((await readRun(log)).path)));
  const findLogs = async (): Promise<string[]> => [
    ...new Set([...named, ...(await logsIn(findFolders().runs))]),
  ];
  const manual = { rubric: await loadRubric(), gold: await loadGold() };
  const { url } = await startWorkbench(options.port, findLogs, { folder: folderOf(options), manual });
  tell("Open this in a browser on this computer. Ctrl-C stops the workbench.");
  print(url);
}
