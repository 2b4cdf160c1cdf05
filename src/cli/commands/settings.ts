import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { packagePath, writeAtomically } from "../../common/index.ts";
import { findFolders } from "../folders.ts";
import { print, tell } from "../output.ts";
import { Setup } from "../setup.ts";

export async function settings(options: { readonly settings?: string }): Promise<void> {
  const path = options.settings ?? findFolders().settingsFile;
  if (!existsSync(path)) {
    await writeAtomically(path, await readFile(packagePath("data/settings.toml")));
    tell("Made a settings file with the defaults. Open it in any text editor.");
  }
  const { age, region, wake } = (await Setup.load({ profile: "device", settings: path })).settings;
  tell(`The settings are good: age ${age}, region ${region}, wake by ${wake}.`);
  print(path);
}
