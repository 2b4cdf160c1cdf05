export { buildImage, buildUpdate } from "./build.ts";
export type { Cargo, Chosen } from "./cargo.ts";
export { loadBoard, loadUserland } from "./definitions.ts";
export { requireHostTools } from "./host.ts";
export { listIngredients } from "./ingredients.ts";
export { findKey, makeKey } from "./key.ts";
export { bundleRuntime } from "./runtime.ts";
export { type Release, requireFits } from "./slots.ts";
export { Workshop } from "./workshop.ts";
