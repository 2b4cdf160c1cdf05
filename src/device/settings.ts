import { dirname, resolve } from "node:path";
import { z } from "zod";
import { formatVersion, readToml, table } from "../common/index.ts";
import { REGIONS } from "../safety/index.ts";

export const WAKE_MODES = ["button", "phrase", "porcupine"] as const;
export type WakeMode = (typeof WAKE_MODES)[number];

const AGE_RULE = "must be a whole number from 4 to 12, with no quotation marks";

const name = z.string().trim().min(1, "is empty; give it a value, or remove the line");

/** People type "uk" as often as "UK". */
function choice<const Options extends readonly string[]>(options: Options): z.ZodType<Options[number]> {
  const asListed = (value: unknown): unknown =>
    options.find((option) => option.toLowerCase() === String(value).trim().toLowerCase()) ?? value;
  return z.preprocess(asListed, z.enum(options));
}

const settingsSchema = table({
  version: formatVersion(1).default(1),
  age: z.int(AGE_RULE).min(4, AGE_RULE).max(12, AGE_RULE).default(5),
  region: choice(REGIONS).default("none"),
  wake: choice(WAKE_MODES).default("button"),
  voice: name.optional(),
  audio: table({ microphone: name.optional(), speaker: name.optional() }).default({}),
  porcupine: table({ keyword: name.optional() }).default({}),
});

export type Settings = Readonly<z.infer<typeof settingsSchema>>;

export const DEFAULT_SETTINGS: Settings = settingsSchema.parse({});

/** A voice is either a name from the manifest or a maker's own file. */
export function isVoiceFile(voice: string): boolean {
  return /\.onnx$/i.test(voice);
}

/** Files that the settings name are found from the settings' own folder, wherever Teddy is started. */
export async function readSettings(path: string): Promise<Settings> {
  const settings = await readToml(path, settingsSchema);
  const beside = (file: string): string => resolve(dirname(path), file);
  const { voice, porcupine } = settings;
  return {
    ...settings,
    voice: voice && isVoiceFile(voice) ? beside(voice) : voice,
    porcupine: { keyword: porcupine.keyword && beside(porcupine.keyword) },
  };
}
