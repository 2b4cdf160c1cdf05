export const TRAINING_PATH = "/training";
export const SCRIPT_PATH = "/training.js";
export const STOP_PATH = "/stop-training";
export const LOAD_PATH = "/load-recipe";

export function addressOf(recipe: string, part = ""): string {
  return `${TRAINING_PATH}/${encodeURIComponent(recipe)}${part && `/${part}`}`;
}
