import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, parse, resolve } from "node:path";
import { stringify } from "smol-toml";
import { z } from "zod";
import { formatVersion, readToml, table, tomlIn, UserError, validate } from "../../common/index.ts";
import type { Manifest, Model } from "../../models/index.ts";
import { DEFAULT_BASE, withDefaults } from "./defaults.ts";
import { FIELDS, type Field, type Written } from "./fields.ts";

export interface Recipe {
  readonly name: string;
  readonly path: string;
  readonly written: Written;
}

/** A blank is "", so people type their numbers between the quotation marks, as a form sends them too. */
function tidied(section: unknown, fields: Readonly<Record<string, Field>>): unknown {
  if (typeof section !== "object" || section === null || Array.isArray(section)) return section;
  const entries = Object.entries(section).flatMap(([key, value]) => {
    if (typeof value !== "string") return [[key, value]];
    const text = value.trim().toLowerCase();
    const typed = { text: value, number: Number(text), boolean: { true: true, false: false }[text] ?? value };
    return text === "" ? [] : [[key, typed[fields[key]?.kind ?? "text"]]];
  });
  return Object.fromEntries(entries);
}

const sections = Object.entries(FIELDS).map(([name, fields]) => {
  const keys = Object.entries<Field>(fields).map(([key, { schema }]) => [key, schema.optional()]);
  return [
    name,
    z.preprocess((section) => tidied(section, fields), table(Object.fromEntries(keys))).optional(),
  ];
});
const recipeSchema = table({ version: formatVersion(1), ...Object.fromEntries(sections) }).transform(
  ({ version: _, ...written }) => written as Written,
);

export async function readRecipe(path: string): Promise<Recipe> {
  return { name: parse(path).name, path: resolve(path), written: await readToml(path, recipeSchema) };
}

export function parseRecipe(bytes: Uint8Array, name: string): Written {
  return tomlIn(bytes, recipeSchema, name);
}

export function checkRecipe(sections: object, manifest: Manifest, where: string): Written {
  const written = validate(recipeSchema, { version: 1, ...sections }, where);
  baseOf(written, manifest, where);
  return written;
}

export function formatRecipe(written: Written): string {
  const filled = Object.entries(written).filter(([, section]) => Object.keys(section).length > 0);
  return stringify({ version: 1, ...Object.fromEntries(filled) });
}

/** Those that Teddy converts itself, so that base and result differ in nothing but their weights. */
export function trainableModels({ models }: Manifest): Model[] {
  return models.filter(({ job, converted }) => job === "language" && converted);
}

/** It also refuses settings that do not go together. */
export function baseOf(written: Written, manifest: Manifest, where: string): Model {
  const all = trainableModels(manifest);
  const base = all.find(({ id }) => id === (written.model?.base ?? DEFAULT_BASE));
  if (!base)
    throw new UserError(`${where}: model.base must be one of ${all.map(({ id }) => id).join(", ")}.`);
  const { steps, machine, preference } = withDefaults(written, base, false);
  const fault = [
    steps.batch % machine.micro_batch !== 0 &&
      `steps.batch must be a multiple of machine.micro_batch, which is ${machine.micro_batch}`,
    preference.method === "kto" && machine.micro_batch < 2 && "kto needs a machine.micro_batch of 2 or more",
    machine.gpus > 1 &&
      (machine.device === "cpu" || machine.accelerate) &&
      "machine.gpus must be 1 on the CPU, or with Accelerate",
  ].find(Boolean);
  if (fault) throw new UserError(`${where}: ${fault}.`);
  return base;
}

/** A path in a recipe starts from the recipe's own folder. */
export function pathIn({ path }: Recipe, written: string): string {
  return written.startsWith("~/") ? join(homedir(), written.slice(2)) : resolve(dirname(path), written);
}

export function requirePaths(recipe: Recipe): void {
  const { curriculum, exam, machine } = recipe.written;
  const paths = {
    "curriculum.folder": curriculum?.folder,
    "curriculum.trust": curriculum?.trust,
    "exam.settings": exam?.settings,
    "machine.accelerate": machine?.accelerate,
  };
  for (const [key, path] of Object.entries(paths))
    if (path && !existsSync(pathIn(recipe, path)))
      throw new UserError(`There is no ${pathIn(recipe, path)}, which ${key} names.`);
}
