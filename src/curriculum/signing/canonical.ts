import canonicalize from "canonicalize";
import { z } from "zod";
import { sha256Of } from "../../common/index.ts";

export const hashSchema = z.string().regex(/^[\da-f]{64}$/, "must be a SHA-256 in hexadecimal");

/** RFC 8785, so that any program gets the same bytes for the same value. */
export function canonical(value: object): string {
  return canonicalize(value) as string;
}

export function hashOf(value: object): string {
  return sha256Of(canonical(value));
}
