import { existsSync } from "node:fs";
import { basename } from "node:path";
import { counted, UserError, writeAtomically } from "../../../common/index.ts";
import * as curriculum from "../../../curriculum/index.ts";
import { withEngines } from "../../engines.ts";
import { findFolders } from "../../folders.ts";
import { countdown, EXIT, print, progressMeter, tell } from "../../output.ts";
import { Setup, type SetupOptions } from "../../setup.ts";
import { printBatches } from "./release.ts";
import { type CurriculumOptions, openStore } from "./shared.ts";

interface CheckOptions extends CurriculumOptions, SetupOptions {
  readonly against?: readonly string[];
  readonly holdout?: readonly string[];
  readonly forget?: readonly string[];
  readonly holdoutKey?: readonly string[];
  readonly lexical?: boolean;
}

export async function check(options: CheckOptions): Promise<void> {
  const {
    against = [],
    holdout = [],
    forget = [],
    holdoutKey: holdoutKeys = [findFolders().holdoutKey].filter(existsSync),
  } = options;
  const [store, battery] = [openStore(options), await curriculum.teddyBenchmark()];
  const benchmarks = await Promise.all(against.map(curriculum.readBenchmark));
  const holdouts = await Promise.all(
    holdout.map(async (path) => ({ name: basename(path), registry: await curriculum.readRegistry(path) })),
  );
  const kept = curriculum.remembered(store, "holdout").filter(({ name }) => !forget.includes(name));
  await curriculum.openHoldouts([...kept, ...holdouts], holdoutKeys);
  for (const { name, items } of benchmarks) tell(`Read ${counted(items.length, "question")} from ${name}.`);
  store.change(() => {
    for (const name of forget) curriculum.forget(store, name);
    for (const benchmark of benchmarks) curriculum.remember(store, "benchmark", benchmark);
    for (const sealed of holdouts) curriculum.remember(store, "holdout", sealed);
  });

  const parts = { battery, holdoutKeys, onProgress: progressMeter() };
  if (options.lexical) await curriculum.check(store, parts);
  else {
    await withEngines(await Setup.load(options), ["encoder"], async (engines) =>
      curriculum.check(store, { ...parts, encoder: await engines.encoder() }),
    );
  }
  const { contaminated, duplicate } = curriculum.countByStatus(store);
  const names = curriculum.yardsticksOf(store, battery).map(({ name }) => name);
  print(
    `Checked ${counted(store.count("records"), "record")}${options.lexical ? ", by wording alone," : ""} against ${names.join(", ")}.`,
  );
  print(`Contaminated: ${contaminated}. Near-duplicates: ${duplicate}.`);
  if (options.lexical && forget.length > 0) tell("Its flags stay until a check without --lexical.");
  if (contaminated > 0) {
    process.exitCode = EXIT.checkFailed;
    tell("See them with: teddy curriculum list --status contaminated");
  } else tell(`Next: teddy curriculum ${options.lexical ? "check" : "triage"}`);
}

export async function holdout(
  path: string,
  options: { out: string; about: string; holdoutKey?: string },
): Promise<void> {
  const { out, about, holdoutKey = findFolders().holdoutKey } = options;
  const { items } = await curriculum.readBenchmark(path);
  if (existsSync(out)) throw new UserError(`${out} is already there. Choose another with --out.`);
  const registry = curriculum.sealHoldout(items, await curriculum.HoldoutKey.readOrMake(holdoutKey), about);
  await writeAtomically(out, `${JSON.stringify(registry)}\n`);
  print(`Sealed ${counted(items.length, "question")} in ${out}, with the key ${holdoutKey}.`);
}

export async function triage(
  options: CurriculumOptions & SetupOptions & { whole?: readonly string[] },
): Promise<void> {
  const store = openStore(options);
  if (curriculum.countUnchecked(store, await curriculum.teddyBenchmark(), "risks IS NULL") > 0)
    throw new UserError(
      "Some records are unchecked, and nobody need read a copy. Run: teddy curriculum check",
    );
  for (const batch of options.whole ?? []) curriculum.insistOnWhole(store, batch);
  if (curriculum.countUntriaged(store) > 0) {
    await withEngines(await Setup.load(options), ["encoder"], async (engines) => {
      const [safety, encoder, gold] = await Promise.all([
        engines.safety(),
        engines.encoder(),
        curriculum.loadGold(),
      ]);
      await curriculum.triage(store, { safety, encoder, gold }, countdown("Record"));
    });
  }
  printBatches(curriculum.progressOf(store));
  tell("Next: teddy curriculum status");
}
