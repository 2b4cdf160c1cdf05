import { rm } from "node:fs/promises";
import { basename } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { attempt, systemCode, UserError } from "../../common/index.ts";
import { askHubForPin, HubRefusal, openHubFile, type Transfer } from "./hub.ts";
import { install } from "./install.ts";
import type { Model, ModelFile } from "./manifest.ts";
import { openNpmFile } from "./npm-package.ts";
import type { ModelStore, Pin } from "./store.ts";

const DOWNLOAD_TRIES = 4;
const RETRY_PAUSE_MS = 500;

export interface PullProgress {
  readonly doing: "Downloading" | "Converting";
  readonly name: string;
  readonly bytesDone: number;
  readonly bytesTotal: number;
}

type Report = (progress: PullProgress) => void;

/** Makes `model` ready: fetches what is missing, and replaces what is damaged. */
export async function pullModel(store: ModelStore, model: Model, report: Report): Promise<void> {
  if ((await store.condition(model, "full")) === "ready") return;
  for (const file of Object.values(model.files)) {
    if ((await store.fileCondition(model, file, "full")) === "ready") continue;
    await attempt(`download ${basename(file.path)} for ${model.id}`, () =>
      download(store, model, file, report),
    );
  }
  const { converted } = model;
  if (converted) await attempt(`convert ${model.id}`, () => convert(store, model, converted, report));
}

async function download(store: ModelStore, model: Model, file: ModelFile, report: Report): Promise<void> {
  const pin = (await store.pinOf(model, file)) ?? (await pinFromHub(store, model, file));
  const { source } = model;
  const open = (from: number): Promise<Transfer> =>
    "hub" in source
      ? openHubFile({ hub: source.hub, revision: pin.revision }, file.path, from)
      : openNpmFile(source, file.path);
  const name = basename(file.path);
  const onProgress = (bytesDone: number): void =>
    report({ doing: "Downloading", name, bytesDone, bytesTotal: pin.size });

  for (let tries = 1; ; tries++) {
    try {
      return await install({ path: store.pathOf(model, file), expected: pin, open, onProgress });
    } catch (error) {
      const isFinal = error instanceof HubRefusal || error instanceof UserError || systemCode(error);
      if (isFinal || tries === DOWNLOAD_TRIES) throw error;
      await delay(tries * RETRY_PAUSE_MS);
    }
  }
}

/** Recorded before the download, so that a resumed one stays on the same revision. */
async function pinFromHub(store: ModelStore, model: Model, file: ModelFile): Promise<Pin> {
  if (!("hub" in model.source)) throw new UserError(`The manifest must give the SHA-256 of ${file.path}.`);
  const pin = await askHubForPin(model.source, file.path);
  await store.recordPin(model, file, pin);
  return pin;
}

/** Only when it is needed, since the toy never converts. */
export async function loadConverter(): Promise<typeof import("../convert/smollm.ts").ggufFromSmolLm> {
  return (await import("../convert/smollm.ts")).ggufFromSmolLm;
}

async function convert(
  store: ModelStore,
  model: Model,
  target: NonNullable<Model["converted"]>,
  report: Report,
): Promise<void> {
  const ggufFromSmolLm = await loadConverter();
  const sources = Object.fromEntries(
    Object.entries(model.files).map(([role, file]) => [role, store.pathOf(model, file)]),
  );
  await install({
    path: store.pathOf(model, target),
    expected: target,
    open: async () => ({ offset: 0, bytes: ggufFromSmolLm(sources, target.quantization) }),
    onProgress: (bytesDone) =>
      report({ doing: "Converting", name: target.path, bytesDone, bytesTotal: target.size }),
  });
  await Promise.all(Object.values(sources).map((path) => rm(path)));
}
