import { type TrainingRecord, textOf } from "../records/record.ts";
import { wordsOf } from "../records/text.ts";
import { Buckets, characterGrams, minHash, shareAgreeing } from "./minhash.ts";

/** About one word changed in twenty. */
const NEARLY_THE_SAME = 0.85;

/** Finds records that all but repeat an earlier one. It keeps 256 bytes of each, and none of its text. */
export class Duplicates {
  readonly #seen = new Buckets<{ hash: string; signature: Int32Array }>(8, 8);

  /** The hash of the earlier record. If there is none, this one is remembered. */
  originalOf(hash: string, signature: Int32Array): string | undefined {
    const original = this.like(signature);
    if (!original) this.#seen.add(signature, { hash, signature });
    return original;
  }

  like(signature: Int32Array): string | undefined {
    return [...this.#seen.near(signature)].find(
      (one) => shareAgreeing(signature, one.signature) >= NEARLY_THE_SAME,
    )?.hash;
  }
}

export function signatureOf(record: TrainingRecord): Int32Array {
  return minHash(characterGrams(wordsOf(textOf(record))));
}
