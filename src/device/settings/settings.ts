import { dirname, resolve } from "node:path";
import { z } from "zod";
import { formatVersion, readToml, table } from "../../common/index.ts";
import { REGIONS } from "../../safety/index.ts";
import { LOUDEST_VOLUME } from "../../speech/index.ts";
import { choice, dateAndTime, name, timeOfDay, timeZone, wholeNumber } from "./values.ts";

export const WAKE_MODES = ["button", "phrase", "porcupine"] as const;
export type WakeMode = (typeof WAKE_MODES)[number];

export const MINUTES_A_DAY = 24 * 60;
/** Longer quiet hours come from writing "7:30" for the evening. */
const LONGEST_QUIET_MINUTES = 20 * 60;

const limitsSchema = table({
  minutes_at_a_time: wholeNumber(1, MINUTES_A_DAY).default(60),
  break_minutes: wholeNumber(1, MINUTES_A_DAY).default(30),
  minutes_a_day: wholeNumber(1, MINUTES_A_DAY).default(120),
  quiet_from: timeOfDay.optional(),
  quiet_until: timeOfDay.optional(),
}).superRefine(({ quiet_from: from, quiet_until: until }, context) => {
  const refuse = (key: string, message: string): void =>
    context.addIssue({ code: "custom", path: [key], message, input: from ?? until });
  if (from === undefined && until !== undefined) refuse("quiet_from", "is missing, and quiet_until needs it");
  if (from !== undefined && until === undefined) refuse("quiet_until", "is missing, and quiet_from needs it");
  if (from === undefined || until === undefined) return;
  if (((until - from + MINUTES_A_DAY) % MINUTES_A_DAY || MINUTES_A_DAY) > LONGEST_QUIET_MINUTES)
    refuse(
      "quiet_from",
      'makes the quiet hours last nearly all day; write an evening as "19:30" or "7:30 pm"',
    );
});

/** `true` stands for the reference build's path. */
const part = z.union([z.boolean(), name], "must be true, false or a path in quotation marks").optional();
const pulse = wholeNumber(500, 2500);

const settingsSchema = table({
  version: formatVersion(1).default(1),
  age: wholeNumber(4, 12).default(5),
  region: choice(REGIONS).default("none"),
  wake: choice(WAKE_MODES).default("button"),
  voice: name.optional(),
  pace: choice(["slow", "normal", "quick"]).default("normal"),
  volume: wholeNumber(1, LOUDEST_VOLUME).default(4),
  patience: wholeNumber(1, 100).default(1),
  limits: limitsSchema.prefault({}),
  clock: table({ zone: timeZone.optional(), set_to: dateAndTime.optional() }).default({}),
  audio: table({
    microphone: name.optional(),
    speaker: name.optional(),
    cancels_echo: z.boolean().default(false),
  }).prefault({}),
  body: table({
    button: part,
    light: part,
    thermometer: part,
    hardware_clock: part,
    captions: part,
    mouth: part,
    mouth_closed_us: pulse.default(1500),
    mouth_open_us: pulse.default(1750),
  }).prefault({}),
  porcupine: table({ keyword: name.optional() }).default({}),
});

export type Settings = Readonly<z.infer<typeof settingsSchema>>;
export type Limits = Settings["limits"];

export const DEFAULT_SETTINGS: Settings = settingsSchema.parse({});

/** A voice is either a name from the manifest or a maker's own file. */
export function isVoiceFile(voice: string): boolean {
  return /\.onnx$/i.test(voice);
}

/** Files that the settings name are found from `folder`, wherever Teddy is started. */
export async function readSettings(path: string, folder: string = dirname(path)): Promise<Settings> {
  const settings = await readToml(path, settingsSchema);
  const beside = (file: string): string => resolve(folder, file);
  const { voice, porcupine, body } = settings;
  const parts = Object.entries(body).map(([key, value]) => [
    key,
    typeof value === "string" ? beside(value) : value,
  ]);
  return {
    ...settings,
    voice: voice && isVoiceFile(voice) ? beside(voice) : voice,
    body: Object.fromEntries(parts),
    porcupine: { keyword: porcupine.keyword && beside(porcupine.keyword) },
  };
}
