import { basename } from "node:path";
import { Store, type TokenizingModel } from "../../../curriculum/index.ts";
import { loadChatTokenizer } from "../../../models/index.ts";
import { findFolders } from "../../folders.ts";
import { Setup, type SetupOptions } from "../../setup.ts";

export interface CurriculumOptions {
  readonly curriculum?: string;
}

export function folderOf({ curriculum }: CurriculumOptions): string {
  return curriculum ?? findFolders().curriculum;
}

export function openStore(options: CurriculumOptions): Store {
  return Store.open(folderOf(options));
}

/** A maker's own file has no licence that Teddy knows of. */
export async function languageModelOf(
  setup: Setup,
): Promise<{ name: string; path: string; sha256: string; licence?: string }> {
  await setup.require(["language"]);
  const [[known], file] = [setup.models(["language"]), await setup.file("language", "weights")];
  return { ...file, name: known?.id ?? basename(file.path), ...(known && { licence: known.licence }) };
}

export async function tokenizingModel(options: SetupOptions): Promise<TokenizingModel> {
  const { name, sha256, path } = await languageModelOf(await Setup.load(options));
  return { name, sha256, tokenizer: await loadChatTokenizer(path) };
}
