import type { KeyObject } from "node:crypto";
import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { attempt, teddyVersion, UserError } from "../../common/index.ts";
import type { ChatTokenizer } from "../../models/index.ts";
import type { Benchmark } from "../contamination/benchmarks.ts";
import { countUnchecked, yardsticksOf } from "../contamination/yardsticks.ts";
import { reviewersOf } from "../review/reviewers.ts";
import { reliabilityOf } from "../review/rounds.ts";
import { canonical } from "../signing/canonical.ts";
import { publicKeyOf, signatureOn } from "../signing/keys.ts";
import type { Store } from "../store/store.ts";
import { contentsOf } from "./contents.ts";
import { type Contents, hashesIn, MANIFEST_FILE, type Manifest, PART_NAMES, rootOf } from "./format.ts";
import { summarizeMasks } from "./loss-mask.ts";
import { stopRules } from "./stop-rules.ts";
import { Refusal, verifyRelease } from "./verifying.ts";

/** What has passed the gate, as it stood at one moment. */
export interface Candidate {
  readonly contents: Contents;
  readonly grounds: Pick<Manifest, "reviewers" | "checkedAgainst" | "agreement" | "stopRules">;
}

export interface TokenizingModel {
  readonly name: string;
  readonly sha256: string;
  readonly tokenizer: ChatTokenizer;
}

/** Throws a `Refusal` unless there are approved records, all checked, and no stop rule holds. */
export function passGate(store: Store, battery: Benchmark): Candidate {
  return store.change(() => {
    const rules = stopRules(store, battery);
    const stop = rules.find(({ state }) => state === "stop");
    if (stop) throw new Refusal(`The stop rule on ${stop.rule} holds: ${stop.detail}`);
    const contents = contentsOf(store);
    if (contents.records.length === 0)
      throw new Refusal("No record is approved yet. See: teddy curriculum status");
    if (countUnchecked(store, battery, "status = 'approved'") > 0)
      throw new Refusal(
        "A benchmark has changed since the approved records were checked. Run: teddy curriculum check",
      );
    const grounds = {
      reviewers: reviewersOf(store),
      checkedAgainst: yardsticksOf(store, battery),
      agreement: Object.fromEntries(reliabilityOf(store).map(({ measure, alpha }) => [measure, alpha])),
      stopRules: rules,
    };
    return { contents, grounds };
  });
}

export async function requireEmpty(folder: string): Promise<void> {
  if ((await readdir(folder).catch(() => [])).length > 0)
    throw new UserError(
      `${folder} is not empty, and a release is never replaced. Choose another with --out.`,
    );
}

export function manifestFor(
  { contents, grounds }: Candidate,
  { name, sha256, tokenizer }: TokenizingModel,
  onProgress?: (done: number, total: number) => void,
): Omit<Manifest, "signer" | "at"> {
  const parts = PART_NAMES.map((part) => [
    part,
    { count: contents[part].length, root: rootOf(contents[part].map(canonical)) },
  ]);
  return {
    version: 1,
    teddy: teddyVersion(),
    ...grounds,
    parts: Object.fromEntries(parts),
    lossMask: { model: name, sha256, ...summarizeMasks(contents.records, tokenizer, onProgress) },
  };
}

/** The folder appears whole and verified, or not at all. */
export async function writeRelease(
  store: Store,
  { contents, unsigned }: { contents: Contents; unsigned: Omit<Manifest, "signer" | "at"> },
  key: KeyObject,
  named: string,
): Promise<Manifest> {
  const folder = resolve(named);
  const manifest: Manifest = { ...unsigned, signer: publicKeyOf(key), at: new Date().toISOString() };
  await attempt(`write ${named}`, async () => {
    await mkdir(dirname(folder), { recursive: true });
    const parent = await mkdtemp(join(dirname(folder), `.${basename(folder)}-`));
    const draft = join(parent, "release");
    const put = (file: string, lines: readonly object[]): Promise<void> =>
      writeFile(join(draft, file), lines.map((line) => `${canonical(line)}\n`).join(""), { flush: true });
    try {
      await mkdir(draft);
      for (const part of PART_NAMES) await put(`${part}.jsonl`, contents[part]);
      await put(MANIFEST_FILE, [{ manifest, signature: signatureOn("manifest", manifest, key) }]);
      await verifyRelease(draft, { signers: [manifest.signer], allowsPractice: true, store });
      noteRelease(store, manifest, contents, folder);
      await rename(draft, folder);
    } finally {
      await rm(parent, { recursive: true, force: true });
    }
  });
  return manifest;
}

function noteRelease(store: Store, { parts, at }: Manifest, contents: Contents, folder: string): void {
  store.change(() => {
    const sql = "INSERT INTO releases (root, folder, at) VALUES (?, ?, ?) RETURNING id";
    const id = store.value<number>(sql, parts.records.root, folder, at) as number;
    store.run(
      "INSERT OR IGNORE INTO released SELECT value, ? FROM json_each(?)",
      id,
      JSON.stringify(hashesIn(contents)),
    );
  });
}

export function latestRelease(store: Store): string | undefined {
  return store.value("SELECT folder FROM releases ORDER BY id DESC LIMIT 1");
}
