import { basename, relative } from "node:path";
import { splitSentences } from "../../speech/index.ts";
import { contentWordsOf } from "../contamination/terms.ts";
import { findFiles, readText } from "../records/files.ts";
import { passagesOf } from "../records/text.ts";
import type { Store } from "../store/store.ts";

/** A paragraph that can be read at a glance. */
const LONGEST_PASSAGE = 500;
const MOST_PASSAGES = 2;
/** With fewer it is a greeting or a cheer. */
const FEWEST_TERMS = 2;

export interface Passage {
  readonly file: string;
  readonly text: string;
}

/** A statement, and the passages on its subject. Whether they bear it out is for the reviewer to say. */
export interface Claim {
  readonly sentence: string;
  readonly passages: readonly Passage[];
}

/** Replaces the references with a copy of a folder's. Returns how many passages that is. */
export async function keepReferences(store: Store, folder: string): Promise<number> {
  const passages: Passage[] = [];
  for (const path of (await findFiles([folder], [".txt", ".md"])).files) {
    const file = relative(folder, path) || basename(path);
    for (const text of passagesOf(await readText(path), LONGEST_PASSAGE)) passages.push({ file, text });
  }
  store.change(() => {
    store.run("DELETE FROM passages");
    for (const { file, text } of passages) store.run("INSERT INTO passages VALUES (?, ?)", file, text);
  });
  return passages.length;
}

/** None if the curriculum has no references. */
export function claimsIn(store: Store, texts: readonly string[]): Claim[] {
  if (store.value("SELECT 1 FROM passages LIMIT 1") === undefined) return [];
  return texts.flatMap(splitSentences).flatMap((sentence) => {
    const terms = [...new Set(contentWordsOf(sentence))].map((term) => `"${term}"`);
    if (/\?\W*$/.test(sentence) || terms.length < FEWEST_TERMS) return [];
    const anyTwo = terms
      .slice(0, -1)
      .map((term, index) => `(${term} AND (${terms.slice(index + 1).join(" OR ")}))`);
    const sql = `SELECT file, text FROM passages WHERE passages MATCH ? ORDER BY rank LIMIT ${MOST_PASSAGES}`;
    return [{ sentence, passages: store.all<Passage>(sql, anyTwo.join(" OR ")) }];
  });
}
