import { readFile } from "node:fs/promises";
import { packagePath } from "../common/index.ts";

/** What a sealed toy refuses, or has no use for. */
const LEFT_OUT = [/^# A voice from.*?\n\n/ms, /^# "porcupine":.*\n/m, /\n\[porcupine\].*/s];

/** The usual commented file, with `values` filled in and the line ends that any Notepad shows. */
export async function sealedSettingsFile(
  values: Readonly<Record<string, string | number | boolean>>,
): Promise<string> {
  let text = await readFile(packagePath("data/settings.toml"), "utf8");
  for (const part of LEFT_OUT) text = text.replace(part, "");
  for (const [key, value] of Object.entries(values))
    text = text.replace(new RegExp(`^(?:# )?${key} = .*`, "m"), `${key} = ${JSON.stringify(value)}`);
  return text.replaceAll("\n", "\r\n");
}
