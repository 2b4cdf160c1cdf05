import { UserError } from "../common/index.ts";
import type { Settings } from "../device/index.ts";

/** ALSA reads any other name as a small program, which can run a command or copy the microphone to a file. */
const SOUND_CARD = /^(?:default|(?:hw|plughw|sysdefault|default):(?:CARD=)?[\w-]+(?:,(?:DEV=)?\d+){0,2})$/;

/** Anybody can edit the settings, so nothing in them may bring in code, or a voice that could say anything. */
export function refuseUnsealed({ voice, wake, audio }: Settings): void {
  const refuse = (mistake: string): never => {
    throw new UserError(`The settings: ${mistake}.`);
  };
  if (voice !== undefined) refuse("a sealed toy's voice is chosen when its image is built, so remove voice");
  if (wake === "porcupine") refuse('a sealed toy has no Porcupine, so set wake to "button" or "phrase"');
  for (const role of ["microphone", "speaker"] as const)
    if (!SOUND_CARD.test(audio[role] ?? "default"))
      refuse(`audio.${role} must be a sound card, such as "plughw:1,0"`);
}
