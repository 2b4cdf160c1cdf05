import type { KeyObject } from "node:crypto";
import { existsSync } from "node:fs";
import { readRun } from "../../../battery-teddy/index.ts";
import { asOneLine, counted, writeAtomically } from "../../../common/index.ts";
import * as curriculum from "../../../curriculum/index.ts";
import { findFolders } from "../../folders.ts";
import { countdown, EXIT, print, printJson, printTable, tell } from "../../output.ts";
import type { SetupOptions } from "../../setup.ts";
import { type CurriculumOptions, folderOf, openStore, tokenizingModel } from "./shared.ts";

export function printBatches(batches: readonly curriculum.BatchProgress[]): void {
  const planOf = ({ untriaged, whyWhole, unread }: curriculum.BatchProgress): string => {
    if (untriaged > 0) return "not triaged";
    if (whyWhole) return `whole, as ${whyWhole}`;
    return unread > 0 ? `the high-risk, and a sample that speaks for ${unread} more` : "whole";
  };
  printTable([
    ["Batch", "Records", "High-risk", "Waiting", "Review"],
    ...batches.map((one) => [one.name, ...[one.records, one.highRisk, one.waiting].map(String), planOf(one)]),
  ]);
}

export async function status(options: CurriculumOptions & { json?: boolean }): Promise<void> {
  const [store, battery] = [openStore(options), await curriculum.teddyBenchmark()];
  const stopRules = curriculum.stopRules(store, battery);
  const [records, batches] = [curriculum.countByStatus(store), curriculum.progressOf(store)];
  const practice = curriculum.isPractice(curriculum.reviewersOf(store));
  const next = curriculum.nextStep(store, battery, stopRules);
  if (stopRules.some(({ state }) => state === "stop")) process.exitCode = EXIT.checkFailed;
  if (options.json) return printJson({ records, batches, stopRules, practice, next });
  if (practice) print("This curriculum is for practice: its reviewers are not people.");
  print(
    `Records: ${Object.entries(records)
      .map(([name, count]) => `${count} ${name}`)
      .join(", ")}.\n`,
  );
  printBatches(batches);
  print("");
  printTable([
    ["Stop rule", "State", "Why"],
    ...stopRules.map(({ rule, state, detail }) => [rule, state, detail]),
  ]);
  print(`\nNext: ${next}`);
}

/** A refusal is a failed check, and no fault. */
async function unlessRefused(work: () => Promise<void>): Promise<void> {
  await work().catch((error) => {
    if (!(error instanceof curriculum.Refusal)) throw error;
    process.exitCode = EXIT.checkFailed;
    tell(error.message);
  });
}

async function usualKey(): Promise<KeyObject> {
  const path = findFolders().curriculumKey;
  if (existsSync(path)) return curriculum.readPrivateKey(path);
  const key = await curriculum.makeKeyFile(path);
  await writeAtomically(`${path}.pub`, curriculum.publicKeyFile(key));
  tell(`Made the signing key ${path}. Keep it safe, and give ${path}.pub to whoever trains.`);
  return key;
}

export function promote(
  options: CurriculumOptions & SetupOptions & { out: string; key?: string },
): Promise<void> {
  return unlessRefused(async () => {
    const store = openStore(options);
    await curriculum.requireEmpty(options.out);
    const candidate = curriculum.passGate(store, await curriculum.teddyBenchmark());
    const model = await tokenizingModel(options);
    const key = await (options.key === undefined ? usualKey() : curriculum.readPrivateKey(options.key));
    const unsigned = curriculum.manifestFor(candidate, model, countdown("Loss mask"));
    const manifest = await curriculum.writeRelease(store, { ...candidate, unsigned }, key, options.out);
    const { pending } = curriculum.countByStatus(store);
    if (pending > 0) tell(`Left out, as they are still pending: ${counted(pending, "record")}.`);
    printManifest(`Wrote ${options.out}.`, manifest);
  });
}

interface VerifyOptions extends CurriculumOptions, SetupOptions {
  readonly trust?: readonly string[];
  readonly practice?: boolean;
  readonly masks?: boolean;
  readonly json?: boolean;
}

export function verify(folder: string, options: VerifyOptions): Promise<void> {
  return unlessRefused(async () => {
    const { trust = [findFolders().curriculumKey].filter(existsSync), practice = false } = options;
    const signers = await Promise.all(trust.map(curriculum.readPublicKey));
    const hasStore = options.curriculum !== undefined || curriculum.Store.isIn(folderOf(options));
    const store = hasStore ? openStore(options) : undefined;
    const release = await curriculum.verifyRelease(folder, { signers, allowsPractice: practice, store });
    if (options.masks) await verifyMasks(release, options);
    if (options.json) printJson(release.manifest);
    else printManifest(`${folder} verifies.`, release.manifest);
  });
}

async function verifyMasks(
  { manifest: { lossMask }, records }: curriculum.Release,
  options: SetupOptions,
): Promise<void> {
  const { name, tokenizer } = await tokenizingModel(options);
  if (curriculum.summarizeMasks(records, tokenizer, countdown("Loss mask")).digest !== lossMask.digest)
    throw new curriculum.Refusal(
      `The loss masks differ with ${name} and this Teddy's prompt. They were signed for ${lossMask.model}.`,
    );
}

function printManifest(
  headline: string,
  { parts, reviewers, signer, lossMask, checkedAgainst }: curriculum.Manifest,
): void {
  print(asOneLine(headline));
  const names = [...new Set(reviewers.map(({ name, kind }) => `${name} (${kind})`))].join(", ");
  printTable([
    ["Root", parts.records.root],
    [
      "Holds",
      `${counted(parts.records.count, "record")}, ${counted(parts.pairs.count, "preference pair")}, ${parts.removed.count} on the removal list`,
    ],
    ["Reviewers", curriculum.isPractice(reviewers) ? `${names}. No person approved it.` : names],
    ["Checked against", checkedAgainst.map(({ name }) => name).join(", ")],
    ["Loss", `on ${lossMask.tokensWithLoss} of ${lossMask.tokens} tokens, by ${lossMask.model}`],
    ["Signer", curriculum.shortHash(signer)],
  ]);
}

export async function pilot(base: string, tuned: string, options: CurriculumOptions): Promise<void> {
  const folder = curriculum.recordPilot(openStore(options), await readRun(base), await readRun(tuned));
  tell(`Recorded for the release in ${folder}.`);
  await status(options);
}
