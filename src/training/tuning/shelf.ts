import { statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, parse } from "node:path";
import { packagePath, UserError, writeAtomically } from "../../common/index.ts";
import type { Written } from "./fields.ts";
import { formatRecipe, type Recipe, readRecipe } from "./recipe.ts";

const SHIPPED = packagePath("data/recipes");
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._ -]{0,59}$/u;

/** The recipes that can be called by name: those saved in a folder, and those that ship. */
export class Shelf {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  async names(): Promise<string[]> {
    return [...new Set([...(await namesIn(this.folder)), ...(await namesIn(SHIPPED))])];
  }

  /** Where a recipe of that name is saved. */
  pathOf(name: string): string {
    return join(this.folder, `${name}.toml`);
  }

  /** By its name, or by the path of any file. */
  async find(wanted: string): Promise<Recipe> {
    const named = NAME.test(wanted)
      ? [this.folder, SHIPPED].map((folder) => join(folder, `${wanted}.toml`))
      : [];
    const path = [...named, wanted].find((one) => statSync(one, { throwIfNoEntry: false })?.isFile());
    if (path) return readRecipe(path);
    throw new UserError(
      `There is no recipe ${wanted}. Give a TOML file, or one of: ${(await this.names()).join(", ")}.`,
    );
  }

  /** Only a recipe that was opened under this very name is replaced. */
  async save(name: string, written: Written, opened?: string): Promise<void> {
    if (!NAME.test(name))
      throw new UserError("The name must be up to 60 letters, digits, spaces, dots and dashes.");
    const isAmong = (names: readonly string[]): boolean =>
      names.some((one) => one.toLowerCase() === name.toLowerCase());
    if (isAmong(await namesIn(SHIPPED)))
      throw new UserError(`${name} comes with Teddy. Give your copy another name.`);
    if (name !== opened && isAmong(await namesIn(this.folder)))
      throw new UserError(`There is already a recipe named ${name}. Choose another name.`);
    await writeAtomically(this.pathOf(name), formatRecipe(written));
  }
}

async function namesIn(folder: string): Promise<string[]> {
  const files = (await readdir(folder).catch(() => [])).map((file) => parse(file));
  return files
    .filter(({ name, ext }) => ext === ".toml" && NAME.test(name))
    .map(({ name }) => name)
    .sort();
}
