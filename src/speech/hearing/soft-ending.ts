import { loudnessOf } from "../audio/samples.ts";

/** A whisper is within 24 dB of the same child's loudest, and at least 6 dB over the room. An echo has died further. */
const WHISPER = { ofLoudest: 1 / 16, overRoom: 2 };
/** This share of a clip's frames is taken to hold only the room, since a clip starts before the voice does. */
const ROOM_SHARE = 0.1;

interface Sound {
  readonly samples: Float32Array;
}

/** Whether `frame`, which follows `speech` and is no voice to the detector, may still hold a soft last word. */
export function mayBeWhispered(frame: Sound, speech: readonly Sound[]): boolean {
  const levels = speech.map(({ samples }) => loudnessOf(samples)).sort((a, b) => a - b);
  const [room = 0, loudest = 0] = [levels[Math.floor(ROOM_SHARE * levels.length)], levels.at(-1)];
  return loudnessOf(frame.samples) > Math.max(WHISPER.ofLoudest * loudest, WHISPER.overRoom * room);
}
