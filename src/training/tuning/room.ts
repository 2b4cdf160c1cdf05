import { existsSync } from "node:fs";
import { stat, statfs } from "node:fs/promises";
import { freemem, totalmem } from "node:os";
import { dirname } from "node:path";
import { formatBytes } from "../../common/index.ts";
import type { Model } from "../../models/index.ts";
import type { Shape } from "./base.ts";
import { isLarge, parametersOf } from "./defaults.ts";
import type { Settings } from "./fields.ts";
import { type Gpu, sharesOf } from "./gpus.ts";

const GIGABYTE = 1e9;
/** PyTorch's own, and on a GPU its context too. */
const OVERHEAD = 2 * GIGABYTE;
/** Measured runs on a CPU held this much more than their tensors, since freed memory is not given back at once. */
const CPU_SLACK = 1.4;

/** What a run takes of something, beside what there is. */
export interface Need {
  readonly of: string;
  readonly bytes: number;
  readonly free: number;
  readonly cure: string;
}

export interface Workload {
  readonly base: Model;
  readonly shape: Shape;
  readonly settings: Settings;
  readonly gpus: readonly Gpu[];
  readonly hasPairs: boolean;
}

/** Estimates, for examples of the full length. */
export function memoryNeeds(work: Workload, free: number = freeMemory()): Need[] {
  const { base, shape, settings, gpus, hasPairs } = work;
  const {
    hidden_size: hidden,
    intermediate_size: inner,
    num_hidden_layers: layers,
    vocab_size: words,
  } = shape;
  const { four_bit, micro_batch } = settings.machine;
  const width = gpus.length > 0 ? 2 : 4;
  const tokens = micro_batch * settings.steps.length * (hasPairs ? 2 : 1);
  const eachLayer = (16 * hidden + 3 * inner) * width;
  // A large model keeps only each layer's input, and works the rest out again.
  const activations = tokens * (isLarge(base) ? layers * hidden * width + 2 * eachLayer : layers * eachLayer);
  const inLayers = (parametersOf(base) - words * hidden) * (four_bit ? 0.55 : width) + activations;
  const atEnds = words * hidden * 4 + tokens * words * 12;
  const merging = mergingNeed(base, free);

  const lighter = `lower machine.micro_batch or steps.length${four_bit ? "" : ", or set machine.four_bit = true"}`;
  const onCpu = {
    of: "memory",
    bytes: OVERHEAD + CPU_SLACK * (inLayers + atEnds),
    free,
    cure: `close other programs, or ${lighter}`,
  };
  return [
    gpus.length === 0 && onCpu.bytes > merging.bytes ? onCpu : merging,
    ...gpus.map(({ name, freeBytes }, index) => ({
      of: `memory on the ${name}`,
      bytes: OVERHEAD + inLayers * (sharesOf(gpus)[index] as number) + (index === 0 ? atEnds : 0),
      free: freeBytes,
      cure: lighter,
    })),
  ];
}

export function mergingNeed(base: Model, free: number = freeMemory()): Need {
  return {
    of: "memory",
    bytes: OVERHEAD + parametersOf(base) * 2.5,
    free,
    cure: "close other programs, or choose a smaller model.base",
  };
}

/** macOS counts its cache as used, though it gives it up when asked. */
function freeMemory(): number {
  return process.platform === "darwin" ? totalmem() * 0.7 : Math.min(freemem(), process.availableMemory());
}

/** One for each disk that is written to. */
export async function diskNeeds(writes: readonly { bytes: number; folder: string }[]): Promise<Need[]> {
  const disks = new Map<number, Need>();
  for (const { bytes, folder } of writes.filter((write) => write.bytes > 0)) {
    let existing = folder;
    while (!existsSync(existing)) existing = dirname(existing);
    const [{ dev }, { bavail, bsize }] = [await stat(existing), await statfs(existing)];
    const disk = disks.get(dev) ?? {
      of: `disk at ${existing}`,
      bytes: 0,
      free: bavail * bsize,
      cure: "free some space",
    };
    disks.set(dev, { ...disk, bytes: disk.bytes + bytes });
  }
  return [...disks.values()];
}

export function describeNeed({ of, bytes, free }: Need): string {
  return `about ${formatBytes(bytes)} of ${of}, and ${Number.isFinite(free) ? formatBytes(free) : "an unknown amount"} is free`;
}

/** One line that names all that will not fit. */
export function misfitsIn(needs: readonly Need[]): string | undefined {
  const misfits = needs
    .filter(({ bytes, free }) => bytes > free)
    .map((need) => `It needs ${describeNeed(need)}: ${need.cure}.`);
  return misfits.length > 0 ? `It will not fit. ${misfits.join(" ")}` : undefined;
}
