import { joinSamples } from "./samples.ts";

const NOTES_HZ = [660, 880];
const NOTE_SECONDS = 0.07;
const LOUDNESS = 0.15;

/** Two soft rising notes, which tell a child that Teddy is listening. */
export function chime(sampleRate: number): Float32Array {
  const length = Math.round(NOTE_SECONDS * sampleRate);
  const note = (hertz: number): Float32Array =>
    Float32Array.from({ length }, (_, i) => {
      const envelope = Math.sin((Math.PI * i) / length);
      return LOUDNESS * envelope * Math.sin((2 * Math.PI * hertz * i) / sampleRate);
    });
  return joinSamples(NOTES_HZ.map(note));
}
