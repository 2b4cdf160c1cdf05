import { createHash } from "node:crypto";

/** In hexadecimal, fit to name a cache file. */
export function sha256Of(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
