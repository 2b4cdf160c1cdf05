import { readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { formatVersion, packagePath, readToml, table, UserError } from "../common/index.ts";

export const IMAGE_DATA: string = packagePath("data/image");

const names = z.array(z.string());
const patterns = z.array(z.string().transform((source) => new RegExp(source)));

const treeShape = {
  packages: names,
  programs: names,
  drop: patterns,
  folders: names,
  links: z.record(z.string(), z.string()),
};
const driversShape = { early_modules: names, modules: names };

const systemSchema = table({
  version: formatVersion(1),
  debian: table({ suite: z.string(), sources: names, keyring: z.string() }),
  system: table({ ...treeShape, units: names }),
  starter: table({ ...treeShape, ...driversShape }),
});

const boardSchema = table({
  version: formatVersion(1),
  packages: names,
  archive: table({
    source: z.string(),
    keyring_package: z.url(),
    sha256: z.string(),
    keyring: z.string(),
  }).optional(),
  /** A shell pattern for the card's first partition. */
  card: z.string(),
  button_key: z.string(),
  command_line: z.string(),
  config: names.default([]),
  ...driversShape,
  firmware: patterns.default([]),
  device_tree: table({ file: z.string(), overlay: z.string() }).optional(),
  /** Where its settings file starts out different. */
  settings: z.record(z.string(), z.union([z.boolean(), z.int()])).default({}),
});

export type Userland = z.infer<typeof systemSchema>;
export type TreePlan = z.infer<z.ZodObject<typeof treeShape>>;
export type Board = z.infer<typeof boardSchema> & { readonly name: string; readonly folder: string };

export function loadUserland(): Promise<Userland> {
  return readToml(join(IMAGE_DATA, "system.toml"), systemSchema);
}

export async function loadBoard(name: string): Promise<Board> {
  const boards = readdirSync(join(IMAGE_DATA, "boards"));
  if (!boards.includes(name))
    throw new UserError(`There is no board "${name}". Choose ${boards.join(", ")}.`);
  const folder = join(IMAGE_DATA, "boards", name);
  return { name, folder, ...(await readToml(join(folder, "board.toml"), boardSchema)) };
}
