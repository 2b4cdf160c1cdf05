import { runProgram, UserError } from "../../common/index.ts";
import type { Settings } from "./fields.ts";

/** What the locked build of PyTorch runs on. */
const OLDEST = { capability: 7.5, driver: 580 };
const MEBIBYTE = 2 ** 20;
/** Of the layers, for the first of two cards. It also holds the embeddings and works out the loss. */
const FIRST_SHARE = 2 / 3;

export interface Gpu {
  readonly uuid: string;
  readonly name: string;
  readonly freeBytes: number;
  readonly drivesDisplay: boolean;
}

/** None if there is no NVIDIA driver. It asks before PyTorch is installed, so that a misfit is known at once. */
export async function findGpus(): Promise<Gpu[]> {
  const query = [
    "--query-gpu=index,uuid,memory.free,display_active,compute_cap,driver_version,name",
    "--format=csv,noheader,nounits",
  ];
  return gpusIn(await runProgram("nvidia-smi", query).catch(() => ""), process.env.CUDA_VISIBLE_DEVICES);
}

export function gpusIn(listing: string, visible?: string): Gpu[] {
  const allowed = visible
    ?.split(",")
    .map((name) => name.trim())
    .filter(Boolean);
  return listing.split("\n").flatMap((line) => {
    const [index, uuid = "", free, display, capability, driver = "", ...name] = line.trim().split(", ");
    const isUsable = Number(capability) >= OLDEST.capability && Number.parseInt(driver, 10) >= OLDEST.driver;
    if (!isUsable || allowed?.some((one) => one === index || uuid.startsWith(one)) === false) return [];
    // A card that shares the machine's memory gives no figure.
    const freeBytes = Number.isNaN(Number(free)) ? Number.POSITIVE_INFINITY : Number(free) * MEBIBYTE;
    return [{ uuid, name: name.join(", "), freeBytes, drivesDisplay: display === "Enabled" }];
  });
}

/** A card that drives no display comes first, because load on the other slows a screen reader or magnifier. */
export function chooseGpus(
  all: readonly Gpu[],
  { device = "auto", gpus = 1 }: Partial<Settings["machine"]>,
): Gpu[] {
  if (device === "cpu") return [];
  if (all.length < gpus && (device === "gpu" || gpus > 1))
    throw new UserError(
      `The recipe asks for ${gpus === 1 ? "a GPU" : "two GPUs"}, but nvidia-smi shows ${all.length} of compute capability ${OLDEST.capability} and driver ${OLDEST.driver} or later.`,
    );
  return all
    .toSorted((a, b) => Number(a.drivesDisplay) - Number(b.drivesDisplay) || b.freeBytes - a.freeBytes)
    .slice(0, gpus);
}

/** On a GPU, TRL's kernels are compiled when they are first used. */
export async function requireCompiler(): Promise<void> {
  await runProgram(process.env.CC ?? "cc", ["--version"]).catch(() => {
    throw new UserError(
      "Training on a GPU needs a C compiler and Python's headers. Run: sudo apt install gcc python3-dev",
    );
  });
}

/** Each card's share of the layers. */
export function sharesOf([first, second]: readonly Gpu[]): number[] {
  if (!second) return [1];
  return second.drivesDisplay && !first?.drivesDisplay ? [FIRST_SHARE, 1 - FIRST_SHARE] : [0.5, 0.5];
}

/** Which card holds each part of the model, if there are two. */
export function deviceMapFor(gpus: readonly Gpu[], layers: number): Record<string, number> | null {
  if (gpus.length < 2) return null;
  const onFirst = Math.ceil(layers * (sharesOf(gpus)[0] as number));
  return Object.fromEntries([
    ...["model.embed_tokens", "model.rotary_emb", "model.norm", "lm_head"].map((part) => [part, 0]),
    ...Array.from({ length: layers }, (_, layer) => [`model.layers.${layer}`, Number(layer >= onFirst)]),
  ]);
}
