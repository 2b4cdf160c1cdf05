import { mkdir, open, readdir, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { LlamaContextSequence, Token } from "node-llama-cpp";
import { sha256Of } from "../../common/engine.ts";
import { commonPrefixLength } from "./cache-plan.ts";

/**
 * Puts the evaluated persona into an empty `sequence`: from a saved state in milliseconds, or else the slow
 * way, and then saves it. This runs only at load, so a state file never holds any conversation.
 */
export async function primeWithPersona(
  sequence: LlamaContextSequence,
  persona: Token[],
  folder: string,
): Promise<void> {
  const { release } = sequence.model.llama.llamaCppRelease;
  const path = join(folder, `${sha256Of(`${release} ${persona.join(" ")}`)}.state`);
  if (await restore(sequence, persona, path)) return;
  await sequence.clearHistory();
  await sequence.evaluateWithoutGeneratingNewTokens(persona);
  // On a full or read-only disk the only cost is a slower start next time.
  await save(sequence, path).catch(() => {});
}

function restore(sequence: LlamaContextSequence, persona: Token[], path: string): Promise<boolean> {
  // The risk is a state from another model, and the folder is named for this one's SHA-256.
  return sequence.loadStateFromFile(path, { acceptRisk: true }).then(
    () => commonPrefixLength(sequence.contextTokens, persona) === persona.length,
    () => false,
  );
}

async function save(sequence: LlamaContextSequence, path: string): Promise<void> {
  const folder = dirname(path);
  await mkdir(folder, { recursive: true });
  const draft = `${path}.${process.pid}`;
  try {
    await sequence.saveStateToFile(draft);
    const file = await open(draft, "r+");
    await file.sync().finally(() => file.close());
    await rename(draft, path);
  } finally {
    const outdated = (await readdir(folder)).filter((name) => name !== basename(path));
    await Promise.all(outdated.map((name) => rm(join(folder, name), { force: true })));
  }
}
