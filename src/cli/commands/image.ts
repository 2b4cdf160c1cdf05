import { existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import {
  attempt,
  packagePath,
  requireWritable,
  UserError,
  validate,
  writeAtomically,
} from "../../common/index.ts";
import { choice, isVoiceFile } from "../../device/index.ts";
import {
  buildImage,
  buildUpdate,
  bundleRuntime,
  findKey,
  listIngredients,
  loadBoard,
  loadUserland,
  makeKey,
  type Release,
  requireFits,
  requireHostTools,
  Workshop,
} from "../../firmware-image/index.ts";
import { JOBS, type Job } from "../../models/index.ts";
import { REGIONS } from "../../safety/index.ts";
import { releaseAt } from "../../sealed/index.ts";
import { cargoOf } from "../cargo.ts";
import { print, tell } from "../output.ts";
import { Setup, type SetupOptions } from "../setup.ts";
import { pullWithProgress } from "./models.ts";

const CONTENTS = "contents.csv";

interface ImageOptions extends SetupOptions {
  readonly key?: string;
  readonly out: string;
}

export async function build(
  options: ImageOptions & { readonly board: string; readonly region?: string },
): Promise<void> {
  const board = await loadBoard(options.board);
  if (options.region === undefined)
    throw new UserError(`Give --region, which decides the emergency number: ${REGIONS.join(", ")}.`);
  const region = validate(choice(REGIONS), options.region, "--region");
  await make(options, { jobs: JOBS, mayMakeKey: true }, (shop, release) =>
    buildImage(shop, { ...release, board, region }, options.out),
  );
}

export async function update(options: ImageOptions): Promise<void> {
  const hasModel = options.model !== undefined;
  const jobs = JOBS.filter((job) => hasModel || job !== "language");
  await make(options, { jobs, mayMakeKey: false }, (shop, release) =>
    buildUpdate(shop, release, hasModel, options.out),
  );
}

export async function runtime({ out }: { readonly out: string }): Promise<void> {
  const [folder, draft] = [resolve(out), `${resolve(out)}.part`];
  if (existsSync(folder) && !["teddy", CONTENTS].every((name) => existsSync(join(folder, name))))
    throw new UserError(`${out} is already there, and is not an earlier bundle. Choose another with --out.`);
  await attempt(`write ${out}`, async () => {
    await rm(draft, { recursive: true, force: true });
    await writeAtomically(join(draft, CONTENTS), listIngredients(await bundleRuntime(draft)));
    await rm(folder, { recursive: true, force: true });
    await rename(draft, folder);
  });
  print(folder);
}

/** Whatever can be refused is refused before the first slow step. */
async function make(
  options: ImageOptions,
  { jobs, mayMakeKey }: { readonly jobs: readonly Job[]; readonly mayMakeKey: boolean },
  work: (shop: Workshop, release: Release) => Promise<string[]>,
): Promise<void> {
  const userland = await loadUserland();
  // The maker's own settings are for their desk, not for the toy.
  const setup = await Setup.load({ ...options, settings: packagePath("data/settings.toml") });
  if (options.model !== undefined && setup.models(["language"]).length === 0)
    await requireFits(options.model);
  if (options.voice !== undefined && isVoiceFile(options.voice))
    await Promise.all(["weights", "config"].map((role) => setup.file("voice", role)));
  requireHostTools(userland.debian.keyring);
  await requireWritable(join(options.out, CONTENTS));
  const keyFolder = options.key ?? setup.folders.updateKey;
  if (mayMakeKey && (await makeKey(keyFolder)))
    tell(`Made your key for updates in ${keyFolder}. Keep a copy: without it, these toys cannot be updated.`);
  const key = findKey(keyFolder);
  for (const model of setup.models(jobs)) await pullWithProgress(setup.store, model);
  const names = await Promise.all(
    jobs
      .filter((job) => job === "language" || job === "voice")
      .map(async (job) => `the ${job} model ${basename((await setup.file(job, "weights")).path)}`),
  );
  tell(`It will carry ${names.join(" and ")}.`);
  const release = { release: releaseAt(new Date()), userland, key, cargo: cargoOf(setup, options.profile) };
  const files = await Workshop.open(join(setup.folders.cache, "image"), tell, (shop) => work(shop, release));
  for (const file of files) print(file);
}
