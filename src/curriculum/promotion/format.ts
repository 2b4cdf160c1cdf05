import { z } from "zod";
import { formatVersion, sha256Of, table } from "../../common/index.ts";
import { messageSchema, recordSchema } from "../records/record.ts";
import { signedReviewSchema } from "../review/review.ts";
import { reviewerSchema } from "../review/reviewers.ts";
import { hashOf, hashSchema } from "../signing/canonical.ts";
import { publicKeySchema, signatureSchema } from "../signing/keys.ts";
import { merkleRoot } from "../signing/merkle.ts";

export const MANIFEST_FILE = "manifest.json";

const reviews = z.array(signedReviewSchema).readonly();
const messages = z.array(messageSchema).readonly();

/** Each part is a file of canonical JSON Lines, and these are its lines. */
export const PARTS = {
  records: recordSchema,
  /** One for each record, in the same order: its own reviews, or the batch whose sample speaks for it. */
  approvals: z.union([
    table({ record: hashSchema, reviews }),
    table({ record: hashSchema, sample: z.string() }),
  ]),
  samples: table({
    batch: z.string(),
    seed: z.string(),
    criticalBound: z.number(),
    drawn: z.array(table({ record: hashSchema, reviews })),
  }),
  pairs: table({
    prompt: messages,
    chosen: messages,
    rejected: messages,
    repair: hashSchema,
    original: recordSchema,
    reviews,
  }),
  removed: table({ record: hashSchema, words: hashSchema, why: z.string() }),
};
export type Part = keyof typeof PARTS;
export const PART_NAMES = Object.keys(PARTS) as Part[];
export type Contents = { readonly [Name in Part]: readonly z.infer<(typeof PARTS)[Name]>[] };

const manifestSchema = table({
  version: formatVersion(1),
  teddy: z.string(),
  at: z.iso.datetime(),
  signer: publicKeySchema,
  reviewers: z.array(reviewerSchema),
  parts: z.record(z.enum(PART_NAMES), table({ count: z.int(), root: hashSchema })),
  checkedAgainst: z.array(table({ name: z.string(), digest: hashSchema })),
  agreement: z.record(z.string(), z.number().nullable()),
  stopRules: z.array(table({ rule: z.string(), state: z.string(), detail: z.string() })),
  lossMask: table({
    model: z.string(),
    sha256: hashSchema,
    sequences: z.int(),
    tokens: z.int(),
    tokensWithLoss: z.int(),
    digest: hashSchema,
  }),
});
export type Manifest = z.infer<typeof manifestSchema>;
export const signedManifestSchema = table({ manifest: manifestSchema, signature: signatureSchema });

/** A leaf is the SHA-256 of a line, which for a record is its hash. */
export function rootOf(lines: readonly string[]): string {
  return rootOfHashes(lines.map(sha256Of));
}

export function rootOfHashes(hashes: readonly string[]): string {
  return merkleRoot(hashes.map((hash) => Buffer.from(hash, "hex")));
}

/** Every record of which a release holds the words, or a review that may quote them. */
export function hashesIn({ approvals, samples, pairs }: Contents): string[] {
  const reviewed = [...approvals, ...samples.flatMap(({ drawn }) => drawn)];
  return [...reviewed.map(({ record }) => record), ...pairs.map(({ original }) => hashOf(original))];
}
