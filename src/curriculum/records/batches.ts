import { randomBytes } from "node:crypto";
import { sha256Of, validate } from "../../common/index.ts";
import { drawOf } from "../review/sampling.ts";
import { canonical } from "../signing/canonical.ts";
import type { Store } from "../store/store.ts";
import { label, type TrainingRecord, wordsHashOf } from "./record.ts";

/** What became of a record that was offered. */
export type Admission = "added" | "repeated" | "purged";

/** Records that came in together, and are sampled together. It is stored with the first of them. */
export class Batch {
  readonly #store: Store;
  readonly #seed = randomBytes(16).toString("hex");
  #name: string;
  #isStored = false;

  constructor(store: Store, name: string) {
    this.#store = store;
    this.#name = validate(label, name, "The batch's name");
  }

  /** The one asked for, with a number if that was taken. */
  get name(): string {
    return this.#name;
  }

  /** Words that are already here, or were ever purged, stay out. So no rejected record gets a second hearing. */
  admit(record: TrainingRecord, doubts: readonly string[] = []): Admission {
    const store = this.#store;
    const [body, words, parent = null] = [canonical(record), wordsHashOf(record), record.derived_from];
    const hash = sha256Of(body);
    return store.change(() => {
      if (store.count("purged WHERE words = ? OR hash = ?", words, parent) > 0) return "purged";
      // The repair of a minor failure may change only its punctuation.
      const others = "records WHERE words = ? AND NOT (hash IS ? AND outcome IS 'minor')";
      if (store.count(others, words, parent) > 0) return "repeated";
      this.#keep();
      store.run(
        "INSERT INTO records (hash, words, batch, parent, draw, doubts, body) VALUES (?, ?, ?, ?, ?, ?, ?)",
        hash,
        words,
        this.#name,
        parent,
        drawOf(this.#seed, hash),
        JSON.stringify(doubts),
        body,
      );
      return "added";
    });
  }

  /** All of them are considered, or none. */
  admitAll(records: readonly TrainingRecord[]): Record<Admission, number> {
    const counts = { added: 0, repeated: 0, purged: 0 };
    this.#store.change(() => {
      for (const record of records) counts[this.admit(record)]++;
    });
    return counts;
  }

  #keep(): void {
    const wanted = this.#name;
    for (let number = 1; !this.#isStored; number++) {
      this.#name = number === 1 ? wanted : `${wanted}-${number}`;
      const sql = "INSERT OR IGNORE INTO batches (name, seed) VALUES (?, ?)";
      this.#isStored = this.#store.run(sql, this.#name, this.#seed) === 1;
    }
  }
}
