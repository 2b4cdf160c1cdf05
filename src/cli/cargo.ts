import type { Cargo, Chosen } from "../firmware-image/index.ts";
import type { Job } from "../models/index.ts";
import { withEngines } from "./engines.ts";
import { progressMeter } from "./output.ts";
import type { Setup } from "./setup.ts";

/** The models that `setup` names, as an image's build takes them. */
export function cargoOf(setup: Setup, profile: string): Cargo {
  const chosen = async (job: Job): Promise<Chosen> => ({
    weights: await setup.file(job, "weights"),
    listed: setup.models([job])[0],
  });
  const show = progressMeter();
  return {
    profile,
    store: setup.store,
    cacheFolder: setup.folders.cache,
    others: setup.models(["detector", "transcriber", "encoder"]),
    voice: () => chosen("voice"),
    language: () => chosen("language"),
    withVoice: (work) => withEngines(setup, ["voice"], async (engines) => work(await engines.voice())),
    primeLanguage: (cacheFolder) =>
      withEngines(
        setup,
        ["language"],
        async (engines) => void (await engines.languageModel({ cacheFolder })),
      ),
    onRecorded: (done, total) => show("Recording the safety scripts, once for this voice", done / total),
  };
}
