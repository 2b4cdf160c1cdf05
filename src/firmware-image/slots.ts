import { stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { attempt, formatBytes, teddyVersion, UserError } from "../common/index.ts";
import { DEFAULT_SETTINGS, personaFor } from "../device/index.ts";
import { SLOT_BYTES } from "./card.ts";
import { type Cargo, describeChosen, describeModel, fillLanguage, fillSeal } from "./cargo.ts";
import { unpack } from "./debian.ts";
import type { Userland } from "./definitions.ts";
import type { Ingredient } from "./ingredients.ts";
import type { UpdateKey } from "./key.ts";
import { configureRauc } from "./rauc.ts";
import { bundleRuntime } from "./runtime.ts";
import { plantSystem } from "./system.ts";
import { packSlot } from "./verity.ts";
import type { Workshop } from "./workshop.ts";

/** The rest of a slot is for the hash tree and the persona. */
const LARGEST_MODEL = 0.96 * SLOT_BYTES.model;

/** What an image and an update have in common. */
export interface Release {
  readonly release: string;
  readonly userland: Userland;
  readonly key: UpdateKey;
  readonly cargo: Cargo;
}

export interface BuiltSlot {
  readonly image: string;
  readonly ingredients: readonly Ingredient[];
}

export async function buildSystemSlot(
  shop: Workshop,
  { release, userland, key, cargo }: Release,
): Promise<BuiltSlot> {
  const debian = await unpack(shop, "system", userland.debian, userland.system);
  const root = await shop.folder("system");
  const modules = await shop.step("put the system together", async () => {
    await plantSystem(debian.root, userland.system, root);
    await configureRauc(root, release, key);
    return bundleRuntime(join(root, "opt/teddy"));
  });
  await shop.step("add the speech models and the scripts' audio", () =>
    fillSeal(cargo, release, join(root, "usr/share/teddy")),
  );
  const image = `${root}.img`;
  await shop.step("seal the system", () => packSlot(root, image, SLOT_BYTES.system));
  const models = [...cargo.others.map(describeModel), describeChosen(await cargo.voice())];
  return { image, ingredients: [...debian.packages, ...modules, ...models] };
}

export async function buildModelSlot(shop: Workshop, cargo: Cargo): Promise<BuiltSlot> {
  const language = await cargo.language();
  const { path, sha256 } = language.weights;
  const inputs = [basename(path), sha256, personaFor(DEFAULT_SETTINGS.age), teddyVersion()];
  const folder = await shop.kept(
    `model-${cargo.profile}`,
    "test and seal the language model",
    inputs,
    async (draft) => {
      const root = await shop.folder("language");
      await fillLanguage(cargo, root);
      await packSlot(root, join(draft, "model.img"), SLOT_BYTES.model);
    },
  );
  return { image: join(folder, "model.img"), ingredients: [describeChosen(language)] };
}

export async function requireFits(model: string): Promise<void> {
  const { size } = await attempt(`read ${model}`, () => stat(model));
  if (size > LARGEST_MODEL)
    throw new UserError(`${model} is over the limit of ${formatBytes(LARGEST_MODEL)}.`);
}
