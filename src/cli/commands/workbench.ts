import { resolve } from "node:path";
import { logsIn, readRun } from "../../battery-teddy/index.ts";
import { packagePath } from "../../common/index.ts";
import { loadGold, loadRubric } from "../../curriculum/index.ts";
import { Manifest } from "../../models/index.ts";
import { examLogsIn, Shelf } from "../../training/index.ts";
import { startWorkbench } from "../../workbench/index.ts";
import { findFolders } from "../folders.ts";
import { print, tell } from "../output.ts";
import { type CurriculumOptions, folderOf } from "./curricula/shared.ts";

export async function workbench(
  logs: readonly string[],
  options: CurriculumOptions & { readonly port: number },
): Promise<void> {
  const named = await Promise.all(logs.map(async (log) => resolve((await readRun(log)).path)));
  const folders = findFolders();
  const findLogs = async (): Promise<string[]> => [
    ...new Set([...named, ...(await logsIn(folders.runs)), ...(await examLogsIn(folders.training))]),
  ];
  const manual = { rubric: await loadRubric(), gold: await loadGold() };
  const flags = options.curriculum === undefined ? [] : ["--curriculum", resolve(options.curriculum)];
  const { url } = await startWorkbench(
    options.port,
    findLogs,
    { folder: folderOf(options), manual },
    {
      shelf: new Shelf(folders.recipes),
      manifest: await Manifest.load(),
      folder: folders.training,
      command: [process.execPath, packagePath("dist/cli/main.js"), "train", ...flags],
    },
  );
  tell("Open this in a browser on this computer. Ctrl-C stops the workbench.");
  print(url);
}
