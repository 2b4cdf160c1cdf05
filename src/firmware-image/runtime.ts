import { existsSync } from "node:fs";
import { chmod, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { packagePath, runProgram, UserError } from "../common/index.ts";
import type { Ingredient } from "./ingredients.ts";
import { copy, link } from "./trees.ts";

const OWN_PARTS = ["package.json", "LICENSE", "dist", "data"];
const NOT_FOR_THE_TOY =
  /^dist\/(?:workbench|firmware-image|training|curriculum)$|^data\/(?:image|curriculum|recipes|safety\/blind)$/;
const ARM_LLAMA = "node_modules/@node-llama-cpp/linux-arm64";
/** Builds for other processors and for GPUs, the curriculum's database, and the compiler, which is one package's optional peer. */
const FOREIGN_PACKAGE =
  /@node-llama-cpp\/(?!linux-arm64$)|@reflink\/reflink-|node_modules\/@?(?:typescript|libsql)(?:\/|$)/;
/** Within a package: its own dependencies, which are listed apart, more foreign builds, and what only a compiler reads. */
const NEVER_LOADED =
  /^node_modules$|^bin\/napi-v\d+\/(?!linux(?:$|\/arm64))|gitRelease\.bundle$|\.(?:map|d\.[cm]?ts)$/;

/** Fills `folder` with Teddy and all that it imports, for arm64 Linux. These are the very packages that are installed here. */
export async function bundleRuntime(folder: string): Promise<Ingredient[]> {
  const root = packagePath("");
  if (!existsSync(join(root, ARM_LLAMA)))
    throw new UserError(
      "llama.cpp's arm64 build is not installed. Bundle from a clone on Linux, or in the container.",
    );
  const installed = (await runProgram("npm", ["ls", "--omit=dev", "--all", "--parseable"], { cwd: root }))
    .trim()
    .split("\n")
    .map((path) => relative(root, path))
    .filter((path) => !FOREIGN_PACKAGE.test(path));
  for (const part of OWN_PARTS)
    await copy(join(root, part), join(folder, part), (path) => !NOT_FOR_THE_TOY.test(join(part, path)));
  for (const part of installed.filter((path) => path !== ""))
    await copy(join(root, part), join(folder, part), (path) => !NEVER_LOADED.test(path));
  await chmod(join(folder, "dist/cli/main.js"), 0o755);
  await link(join(folder, "teddy"), "dist/cli/main.js");
  return Promise.all(installed.map((part) => describe(join(folder, part))));
}

async function describe(folder: string): Promise<Ingredient> {
  const { name, version, license } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
  return { kind: "npm package", name, version, licence: license ?? "its own, in its folder" };
}
