import { isUtf8 } from "node:buffer";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { attempt, MEGABYTE, parseJsonLines, readBytes, UserError } from "../../common/index.ts";
import { extensionOf } from "../records/files.ts";
import { IMPORT_EXTENSIONS } from "../records/importing.ts";
import { wordsHashOf } from "../records/record.ts";
import { isPractice } from "../review/reviewers.ts";
import { canonical, hashOf } from "../signing/canonical.ts";
import { isSignedBy } from "../signing/keys.ts";
import { shortHash } from "../store/entries.ts";
import type { Store } from "../store/store.ts";
import { auditApprovals } from "./audit.ts";
import {
  type Contents,
  hashesIn,
  MANIFEST_FILE,
  type Manifest,
  PART_NAMES,
  PARTS,
  type Part,
  rootOf,
  signedManifestSchema,
} from "./format.ts";

const MOST_BYTES = 500 * MEGABYTE;

/** The input could be read, and the answer is no. */
export class Refusal extends UserError {}

export interface Trust {
  readonly signers: readonly string[];
  /** Whether the approvals may be a model's or a test's. */
  readonly allowsPractice: boolean;
  /** The curriculum at work, which knows what has been removed since. */
  readonly store?: Store | undefined;
}

export interface Release extends Contents {
  readonly manifest: Manifest;
}

/** The only way to read a release. What it returns is what it verified, so nothing can change in between. */
export async function verifyRelease(folder: string, trust: Trust): Promise<Release> {
  const files = await attempt(`read ${folder}`, () => readdir(folder, { recursive: true }));
  if (!files.includes(MANIFEST_FILE))
    throw new UserError(`${folder} has no ${MANIFEST_FILE}, so it is not a release.`);
  try {
    const manifest = await readManifest(folder, trust);
    const own = [MANIFEST_FILE, ...PART_NAMES.map((part) => `${part}.jsonl`)];
    const stray = files.find(
      (file) => !own.includes(file) && !file.startsWith(".") && IMPORT_EXTENSIONS.includes(extensionOf(file)),
    );
    if (stray) throw new UserError(`${stray} is not in the manifest. Take it out, or import it for review.`);
    const parts = await Promise.all(
      PART_NAMES.map(async (part) => [part, await readPart(folder, part, manifest)]),
    );
    const contents: Contents = Object.fromEntries(parts);
    auditApprovals(contents, manifest.reviewers);
    if (trust.store) refuseRemoved(contents, trust.store);
    return { manifest, ...contents };
  } catch (error) {
    throw error instanceof UserError ? new Refusal(`${folder} does not verify: ${error.message}`) : error;
  }
}

async function readManifest(folder: string, trust: Trust): Promise<Manifest> {
  const bytes = await readBytes(join(folder, MANIFEST_FILE), MEGABYTE);
  const [signed] = parseJsonLines(bytes, signedManifestSchema, MANIFEST_FILE);
  const isIntact =
    signed &&
    bytes.equals(Buffer.from(`${canonical(signed)}\n`)) &&
    isSignedBy(signed.manifest.signer, "manifest", signed.manifest, signed.signature);
  if (!isIntact) throw new UserError(`${MANIFEST_FILE} has been changed since it was signed.`);
  const { manifest } = signed;
  if (!trust.signers.includes(manifest.signer))
    throw new UserError(
      `its key, ${shortHash(manifest.signer)}, is not trusted. Give the signer's public key to --trust, or to a recipe's curriculum.trust.`,
    );
  if (isPractice(manifest.reviewers) && !trust.allowsPractice)
    throw new UserError(
      "its reviewers were models or tests, and only people approve. To rehearse with it, add --practice, or set a recipe's curriculum.practice.",
    );
  return manifest;
}

async function readPart(folder: string, part: Part, { parts }: Manifest): Promise<unknown[]> {
  const file = `${part}.jsonl`;
  const bytes = await readBytes(join(folder, file), MOST_BYTES);
  const lines = bytes.toString().split("\n");
  if (
    !isUtf8(bytes) ||
    lines.pop() !== "" ||
    lines.length !== parts[part].count ||
    rootOf(lines) !== parts[part].root
  )
    throw new UserError(`${file} has been changed since it was signed.`);
  return parseJsonLines(bytes, PARTS[part], file);
}

function refuseRemoved(contents: Contents, store: Store): void {
  const [banned, purged] = ["words FROM banned", "hash FROM purged"].map(
    (rows) => new Set(store.values(`SELECT ${rows}`)),
  );
  const held = [...contents.records, ...contents.pairs.map(({ original }) => original)];
  const record = held.find((one) => banned?.has(wordsHashOf(one)));
  const hash = record ? hashOf(record) : hashesIn(contents).find((one) => purged?.has(one));
  if (hash)
    throw new UserError(
      `${shortHash(hash)} has since been purged, rejected or flagged. Promote a new release.`,
    );
}
