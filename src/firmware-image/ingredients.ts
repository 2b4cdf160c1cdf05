import { formatSheet } from "../common/index.ts";

export interface Ingredient {
  readonly kind: "Debian package" | "npm package" | "model";
  readonly name: string;
  readonly version: string;
  readonly licence: string;
}

/** As a spreadsheet, with each listed once. */
export function listIngredients(ingredients: readonly Ingredient[]): string {
  const byName = new Map(ingredients.map((each) => [`${each.kind} ${each.name} ${each.version}`, each]));
  return formatSheet(
    [...byName].sort(([a], [b]) => a.localeCompare(b, "en")).map(([, each]) => ({ ...each })),
  );
}
