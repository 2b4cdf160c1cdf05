import { createHmac, randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { z } from "zod";
import { formatVersion, parseJsonLines, readBytes, table, UserError } from "../../common/index.ts";
import { MOST_BYTES, readText } from "../records/files.ts";
import { type TrainingRecord, textOf } from "../records/record.ts";
import { wordsOf } from "../records/text.ts";
import { writeSecret } from "../signing/keys.ts";
import { askingsIn, runsIn, wordingsIn } from "./askings.ts";
import { type BenchmarkItem, wordingsOf } from "./benchmarks.ts";
import { GramIndex, ownWordings, tokenGrams } from "./grams.ts";
import { termsOf } from "./terms.ts";

const RUN = 4;
/** The share of a question's runs that marks a copy: alone, or along with most of the answer's terms. */
const SHARE_OF_RUNS = { alone: 0.6, withAnswer: 0.25 };

const seal = z.string().regex(/^[\da-f]{32}$/, "must be a keyed hash");
const registrySchema = table({
  version: formatVersion(1),
  /** Tells the right key from a wrong one, which would find nothing. */
  key: seal,
  /** Free text from its keeper: how the questions were made, and why they are held out. */
  about: z.string(),
  items: z.array(table({ prompts: z.array(seal), runs: z.array(seal), terms: z.array(seal) })),
});
export type Registry = z.infer<typeof registrySchema>;
type SealedItem = Registry["items"][number];

/** Without it a registry says nothing, not even to someone who can guess a question. */
export class HoldoutKey {
  readonly #secret: Buffer;

  static async read(path: string): Promise<HoldoutKey> {
    const text = (await readText(path)).trim();
    if (!/^[\da-f]{64}$/.test(text)) throw new UserError(`${path} is not a holdout's key.`);
    return new HoldoutKey(Buffer.from(text, "hex"));
  }

  static async readOrMake(path: string): Promise<HoldoutKey> {
    if (!existsSync(path)) await writeSecret(path, `${randomBytes(32).toString("hex")}\n`);
    return HoldoutKey.read(path);
  }

  constructor(secret: Buffer) {
    this.#secret = secret;
  }

  get name(): string {
    return this.seal("key", [""]).join();
  }

  /** Sorted, so that not even their order is kept. */
  seal(kind: "key" | keyof SealedItem, texts: Iterable<string>): string[] {
    const hash = (text: string): string =>
      createHmac("sha256", this.#secret).update(`${kind}\n${text}`).digest("hex");
    return [...new Set(texts)].map((text) => hash(text).slice(0, 32)).sort();
  }
}

export function sealHoldout(items: readonly BenchmarkItem[], key: HoldoutKey, about: string): Registry {
  const sealed = items.map((item): SealedItem => {
    const { lines, answer } = item;
    const [words, asked] = [wordsOf(lines.join(" ")), termsOf(lines.join(" "))];
    return {
      prompts: key.seal("prompts", wordingsOf(item)),
      runs: key.seal("runs", tokenGrams(words, RUN)),
      terms: key.seal(
        "terms",
        [...termsOf(answer)].filter((term) => !asked.has(term)),
      ),
    };
  });
  return { version: 1, key: key.name, about, items: sealed };
}

export async function readRegistry(path: string): Promise<Registry> {
  const [registry] = parseJsonLines(await readBytes(path, MOST_BYTES), registrySchema, path);
  if (!registry) throw new UserError(`${path} is empty.`);
  return registry;
}

/** Hashes match only words, so it finds copies and light edits, and no paraphrase. */
export class HoldoutIndex {
  readonly #key: HoldoutKey;
  readonly #prompts: ReadonlySet<string>;
  readonly #runs: GramIndex<SealedItem>;

  constructor({ items }: Registry, key: HoldoutKey) {
    this.#key = key;
    this.#prompts = new Set(ownWordings(items, ({ prompts }) => prompts).keys());
    this.#runs = new GramIndex(items, ({ runs }) => runs, SHARE_OF_RUNS.withAnswer);
  }

  holds(record: TrainingRecord): boolean {
    if (this.#key.seal("prompts", wordingsIn(askingsIn(record))).some((one) => this.#prompts.has(one)))
      return true;
    const runs = new Set(this.#key.seal("runs", runsIn(record, RUN)));
    const near = this.#runs.within(runs);
    const terms = new Set(near.length > 0 ? this.#key.seal("terms", termsOf(textOf(record))) : []);
    const share = (some: readonly string[], among: ReadonlySet<string>): number =>
      some.filter((one) => among.has(one)).length / some.length;
    return near.some(
      (item) => share(item.runs, runs) >= SHARE_OF_RUNS.alone || share(item.terms, terms) >= 0.5,
    );
  }
}
