import { formatBytes } from "../../common/index.ts";
import { filesInUse, type Model, type ModelStore, pullModel } from "../../models/index.ts";
import { EXIT, print, printJson, printTable, progressMeter, tell } from "../output.ts";
import { Setup, type SetupOptions } from "../setup.ts";

export async function pull(ids: readonly string[], options: SetupOptions): Promise<void> {
  const setup = await Setup.load(options);
  // The largest comes last, so that all the rest is in place if it fails.
  for (const model of chosen(setup, ids).toReversed()) {
    await pullWithProgress(setup.store, model);
    print(`${model.id}: ready`);
  }
}

export function pullWithProgress(store: ModelStore, model: Model): Promise<void> {
  const show = progressMeter();
  return pullModel(store, model, ({ doing, name, bytesDone, bytesTotal }) =>
    show(`${doing} ${name} (${formatBytes(bytesTotal)})`, bytesDone / bytesTotal),
  );
}

export async function verify(ids: readonly string[], options: SetupOptions): Promise<void> {
  const setup = await Setup.load(options);
  const faulty: string[] = [];
  for (const model of chosen(setup, ids)) {
    const condition = await setup.store.condition(model, "full");
    print(`${model.id}: ${condition}`);
    if (condition !== "ready") faulty.push(model.id);
  }
  if (faulty.length === 0) return;
  tell(`Run: teddy models pull ${faulty.join(" ")}`);
  process.exitCode = EXIT.checkFailed;
}

export async function list(options: SetupOptions & { readonly json?: boolean }): Promise<void> {
  const { manifest, store } = await Setup.load(options);
  const rows = await Promise.all(
    manifest.models.map(async (model) => ({
      id: model.id,
      job: model.job,
      profiles: [...manifest.profiles].filter(([, jobs]) => jobs[model.job] === model).map(([name]) => name),
      licence: model.licence,
      source: model.source,
      bytes: await sizeOf(model, store),
      condition: await store.condition(model, "quick"),
    })),
  );
  if (options.json) return rows.forEach(printJson);
  printTable([
    ["MODEL", "JOB", "PROFILES", "LICENCE", "SIZE", "CONDITION"],
    ...rows.map(({ id, job, profiles, licence, bytes, condition }) => [
      id,
      job,
      profiles.join(", "),
      licence,
      bytes === null ? "unknown" : formatBytes(bytes),
      condition,
    ]),
  ]);
  tell(`Models are kept in ${store.folder}`);
}

function chosen(setup: Setup, ids: readonly string[]): Model[] {
  return ids.length > 0 ? ids.map((id) => setup.manifest.named(id)) : setup.models();
}

/** Null for a model that is pinned only at its first pull. */
async function sizeOf(model: Model, store: ModelStore): Promise<number | null> {
  const pins = await Promise.all(Object.values(filesInUse(model)).map((file) => store.pinOf(model, file)));
  return pins.reduce<number | null>((sum, pin) => (pin && sum !== null ? sum + pin.size : null), 0);
}
