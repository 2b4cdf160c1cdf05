import { z } from "zod";
import { teddyVersion } from "../common/index.ts";

/** Teddy's version, and the time of the build in UTC. It is a semantic version, so RAUC puts them in the same order. */
export const releaseSchema = z
  .string()
  .regex(/^\d+\.\d+\.\d+-\d{14}$/, "must look like 0.1.0-20270131183000");

export function releaseAt(time: Date): string {
  return `${teddyVersion()}-${time.toISOString().replace(/\D/g, "").slice(0, 14)}`;
}

/** Positive if `release` is the newer. */
export function newerBy(release: string, other: string): number {
  const [ours = [], theirs = []] = [release, other].map((name) => name.split(/[.-]/).map(Number));
  return ours.map((part, index) => part - (theirs[index] ?? 0)).find((gap) => gap !== 0) ?? 0;
}
