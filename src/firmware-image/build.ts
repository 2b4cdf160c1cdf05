import { rename, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { runProgram, writeAtomically } from "../common/index.ts";
import { hashFile } from "../models/index.ts";
import type { Region } from "../safety/index.ts";
import { fillBoot } from "./boot.ts";
import { packFat, writeCard } from "./card.ts";
import { copyrightOf, type Unpacked, unpack } from "./debian.ts";
import type { Board, Userland } from "./definitions.ts";
import { type Ingredient, listIngredients } from "./ingredients.ts";
import { findKernel } from "./kernel.ts";
import { signBundle } from "./rauc.ts";
import { sealedSettingsFile } from "./settings-file.ts";
import { type BuiltSlot, buildModelSlot, buildSystemSlot, type Release } from "./slots.ts";
import { packStarter } from "./starter.ts";
import { copyFile, write } from "./trees.ts";
import type { Workshop } from "./workshop.ts";

export interface ImagePlan extends Release {
  readonly board: Board;
  readonly region: Region;
}

/** Resolves to the paths of the image, its checksum and its list of contents, all in `out`. */
export async function buildImage(shop: Workshop, plan: ImagePlan, out: string): Promise<string[]> {
  const { board, region, release } = plan;
  const settingsFile = await sealedSettingsFile({ region, ...board.settings });
  const boot = await buildBoot(shop, board, plan.userland, settingsFile);
  const model = await buildModelSlot(shop, plan.cargo);
  const system = await buildSystemSlot(shop, plan);
  const card = join(await shop.folder("card"), "card.img");
  await shop.step("lay out the card", async () => {
    const folder = await shop.folder("settings");
    await write(join(folder, "teddy.toml"), settingsFile);
    const settings = await packFat(folder, "settings", "TEDDY");
    await writeCard(card, { boot: boot.image, settings, "system-a": system.image, "model-a": model.image });
  });
  await shop.step("compress it, which takes some minutes", () =>
    runProgram("xz", ["-0", "--threads=0", card]),
  );
  return deliver(shop, `${card}.xz`, join(out, `teddy-${board.name}-${release}.img.xz`), [
    boot,
    system,
    model,
  ]);
}

/** The same for a signed update, which fits every board. */
export async function buildUpdate(
  shop: Workshop,
  plan: Release,
  hasModel: boolean,
  out: string,
): Promise<string[]> {
  const model = hasModel ? await buildModelSlot(shop, plan.cargo) : undefined;
  const system = await buildSystemSlot(shop, plan);
  const slots = { system: system.image, ...(model && { model: model.image }) };
  const folder = await shop.folder("bundle");
  await shop.step("sign the update", () => signBundle({ ...plan, slots }, folder, `${folder}.raucb`));
  return deliver(
    shop,
    `${folder}.raucb`,
    join(out, `teddy-${plan.release}.raucb`),
    model ? [system, model] : [system],
  );
}

async function buildBoot(
  shop: Workshop,
  board: Board,
  { debian, starter }: Userland,
  settingsFile: string,
): Promise<BuiltSlot> {
  const forBoard = await unpack(shop, `${board.name} board`, debian, board);
  const programs = await unpack(shop, "starter", debian, starter);
  // The rest of what a kernel's package depends on is for installing it.
  const isTaken = ({ name }: Ingredient): boolean =>
    name.startsWith("linux-image-") || board.packages.includes(name);
  const sources: Unpacked[] = [{ ...forBoard, packages: forBoard.packages.filter(isTaken) }, programs];
  return shop.step("make the boot partition", async () => {
    const [folder, kernel] = [await shop.folder("boot"), await findKernel(forBoard.root)];
    await fillBoot(board, kernel, folder);
    const parts = { plan: starter, board, programs: programs.root, kernel, settingsFile };
    await packStarter(parts, await shop.folder("starter"), join(folder, "starter.img"));
    for (const { root, packages } of sources)
      for (const { name } of packages)
        await write(join(folder, "licences", `${name}.txt`), await copyrightOf(root, name));
    return {
      image: await packFat(folder, "boot", "TEDDY-BOOT"),
      ingredients: sources.flatMap(({ packages }) => packages),
    };
  });
}

/** The file gets its name last, so that half of one is never flashed. */
function deliver(shop: Workshop, made: string, path: string, parts: readonly BuiltSlot[]): Promise<string[]> {
  const [checksum, contents, draft] = [`${path}.sha256`, `${path}.contents.csv`, `${path}.part`];
  return shop.step(`write ${path}`, async () => {
    try {
      await copyFile(made, draft);
      await writeAtomically(checksum, `${await hashFile(draft)}  ${basename(path)}\n`);
      await writeAtomically(contents, listIngredients(parts.flatMap(({ ingredients }) => ingredients)));
      await rename(draft, path);
    } finally {
      await rm(draft, { force: true });
    }
    return [path, checksum, contents];
  });
}
