import { execFile } from "node:child_process";
import { systemCode } from "../../common/engine.ts";

const INSTALL = process.platform === "darwin" ? "brew install espeak-ng" : "sudo apt install espeak-ng";

/** Words, then the mark that ends them, if any. A dash is a pause like a comma's. */
const CLAUSE = /([^,;:.!?\u2013\u2014]+)([,;:.!?\u2013\u2014]?)/g;
const MARKS = /^[,;:.!?]$/;

/** IPA for `text`. espeak-ng drops punctuation, which the voice needs for its tune, so each clause goes alone. */
export async function toPhonemes(text: string, accent: string): Promise<string> {
  const clauses = [...text.replaceAll(" - ", ", ").matchAll(CLAUSE)].filter(([, words = ""]) =>
    /\w/.test(words),
  );
  const spelt = await Promise.all(
    clauses.map(async ([, words = "", mark = ""]) => {
      const ending = mark === "" || MARKS.test(mark) ? mark : ",";
      return `${await espeak(words, accent)}${ending}`;
    }),
  );
  return spelt.join(" ");
}

function espeak(words: string, accent: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile("espeak-ng", ["-q", "--ipa", "-b1", "-v", accent, "--stdin"], (error, ipa) => {
      if (!error)
        return resolve(
          ipa
            .replace(/\(.*?\)/g, "")
            .replace(/\s+/g, " ")
            .trim(),
        );
      const isMissing = systemCode(error) === "ENOENT";
      reject(
        new Error(
          isMissing ? `espeak-ng is not installed. Run: ${INSTALL}` : `espeak-ng cannot speak "${accent}"`,
        ),
      );
    });
    // Not as an argument, which other users could read in the process list. [[ would start raw phonemes.
    child.stdin?.on("error", () => {}).end(words.replace(/[[\]]/g, " "));
  });
}
