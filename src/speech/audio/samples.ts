import resample from "@audio/resample-sinc";

/** Mono sound, each sample from -1 to 1. */
export interface Audio {
  readonly samples: Float32Array;
  readonly sampleRate: number;
}

/** What voice detection and transcription were trained on. */
export const HEARING_RATE = 16_000;
export const FRAME_SAMPLES = 512;
export const FRAME_MS = (FRAME_SAMPLES / HEARING_RATE) * 1000;

/** A sentence peaks at about this, 6 dB below full scale, whichever voice is loaded. */
export const VOICE_PEAK = 0.5;

const FULL_SCALE = 32_767;

export function joinSamples(parts: readonly Float32Array[]): Float32Array {
  const joined = new Float32Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

/** Whole frames, the last one padded with silence. */
export function splitIntoFrames(samples: Float32Array): Float32Array[] {
  return Array.from({ length: Math.ceil(samples.length / FRAME_SAMPLES) }, (_, index) => {
    const frame = new Float32Array(FRAME_SAMPLES);
    frame.set(samples.subarray(index * FRAME_SAMPLES, (index + 1) * FRAME_SAMPLES));
    return frame;
  });
}

export function toPcm(samples: Float32Array): Int16Array<ArrayBuffer> {
  const pcm = new Int16Array(samples.length);
  for (let i = 0; i < pcm.length; i++)
    pcm[i] = Math.round(Math.max(-1, Math.min(1, samples[i] ?? 0)) * FULL_SCALE);
  return pcm;
}

export function fromPcm(pcm: Int16Array): Float32Array {
  const samples = new Float32Array(pcm.length);
  for (let i = 0; i < pcm.length; i++) samples[i] = (pcm[i] ?? 0) / FULL_SCALE;
  return samples;
}

export function peakOf(samples: Float32Array): number {
  let peak = 0;
  for (let i = 0; i < samples.length; i++) peak = Math.max(peak, Math.abs(samples[i] ?? 0));
  return peak;
}

/** Within 34 dB of a voice's peak. */
export function isAudible(sample: number): boolean {
  return Math.abs(sample) >= VOICE_PEAK / 50;
}

/** The root mean square. */
export function loudnessOf(samples: Float32Array): number {
  return Math.sqrt(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length);
}

export function resampleForHearing({ samples, sampleRate }: Audio): Float32Array {
  return resample(samples, { from: sampleRate, to: HEARING_RATE });
}
