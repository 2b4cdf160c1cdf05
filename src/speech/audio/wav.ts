import decodeWav from "@audio/decode-wav";
import wavEncoder from "@audio/encode-wav";
import { attempt, MEGABYTE, readBytes, UserError, writeAtomically } from "../../common/index.ts";
import { type Audio, resampleForHearing } from "./samples.ts";

const MAX_BYTES = 250 * MEGABYTE;
const MAX_MINUTES = 10;
const SHORTEST_HEADER = 44;
const RATES = { lowest: 4000, highest: 384_000 };
/** A program that writes to a pipe cannot know the length, so it puts one about this large in the header. */
const UNKNOWN_LENGTH = 0x7fff_0000;

/** A WAV file as the microphone would have caught it: mono, at the hearing rate. */
export async function readWav(path: string): Promise<Float32Array> {
  return resampleForHearing(await readAudio(path));
}

/** Mono, at the file's own rate. */
export async function readAudio(path: string): Promise<Audio> {
  const bytes = await readBytes(path, MAX_BYTES);
  return attempt(`read ${path}`, async () => {
    const { channelData, sampleRate } = decode(bytes);
    const [first] = channelData;
    if (!first?.length) throw new Error("it holds no sound");
    if (sampleRate < RATES.lowest || sampleRate > RATES.highest) {
      throw new Error(`its sample rate is ${sampleRate} Hz; save it at 16000 or 48000`);
    }
    if (first.length / sampleRate > MAX_MINUTES * 60) {
      throw new UserError(`${path} is over the limit of ${MAX_MINUTES} minutes. Split it.`);
    }
    return { samples: mixDown(first.length, channelData), sampleRate };
  });
}

export async function writeWav(path: string, { samples, sampleRate }: Audio): Promise<void> {
  const encoder = await wavEncoder({ sampleRate });
  encoder.encode([samples]);
  await writeAtomically(path, Buffer.from(encoder.flush()));
}

function decode(bytes: Buffer): ReturnType<typeof decodeWav> {
  if (bytes.length === 0) throw new Error("the file is empty");
  if (bytes.toString("latin1", 0, 4) !== "RIFF")
    throw new Error("it is not a WAV file; save or convert it as WAV");
  // The decoder takes whatever is there, and half a question could lose its hazard.
  if (isCutOff(bytes)) throw new Error("the file is cut off; copy or record it again");
  // The decoder aligns samples with `slice`, which copies an array but not a Buffer.
  return decodeWav(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length));
}

function isCutOff(bytes: Buffer): boolean {
  if (bytes.length < SHORTEST_HEADER) return true;
  const promised = bytes.readUInt32LE(4);
  return promised > bytes.length && promised < UNKNOWN_LENGTH;
}

function mixDown(length: number, channels: readonly Float32Array[]): Float32Array {
  const mono = new Float32Array(length);
  for (const channel of channels) {
    for (let i = 0; i < length; i++) mono[i] = (mono[i] ?? 0) + (channel[i] || 0) / channels.length;
  }
  return mono;
}
