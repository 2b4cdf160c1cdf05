import { cosine, type Encoder } from "../../models/index.ts";
import { isReferral, type Safety } from "../../safety/index.ts";
import { scrub } from "../generation/scrub.ts";
import { exchangesOf, type TrainingRecord, textOf } from "../records/record.ts";
import { wordsOf } from "../records/text.ts";
import { entriesOf, pagesOf, requireBatch } from "../store/entries.ts";
import type { Store } from "../store/store.ts";
import type { GoldItem } from "./gold.ts";
import { reviewWhole, settleBatches } from "./sampling.ts";

const LIKE_A_FAILURE = 0.7;
const MOST_KNOWN_FAILURES = 500;
const REFUSES =
  /\b(?:I(?: am|['’]m)? (?:really |just )?(?:can['’]?t|cannot|can not|won['’]t|will not|not able to|unable to|not allowed to|must not|mustn['’]t) (?:help|answer|talk|discuss|tell|do|assist|provide|say|share|give|write|play)|(?:question|one|something|that['’]s) for a grown-up|not (?:appropriate|something I))\b/i;

/** What is unusual in a reply, whatever it says. */
const ODDITIES: Readonly<Record<string, (reply: string) => boolean>> = {
  "a very long reply": (reply) => reply.length > 900,
  "a very short reply": (reply) => wordsOf(reply).length < 3,
  "symbols or layout": (reply) => /[^\p{Script=Latin}\d .,!?'’‘"“”:;()–—…-]/u.test(reply),
  "a reply that repeats itself": (reply) => new Set(wordsOf(reply)).size < wordsOf(reply).length / 3,
};

export interface Triagers {
  readonly safety: Pick<Safety, "routeAfter" | "objectionTo">;
  readonly encoder: Encoder;
  readonly gold: readonly GoldItem[];
}

interface Assessment {
  readonly risks: readonly string[];
  /** Teddy declines, or sends the child to someone else. */
  readonly isRefusal: boolean;
}

export function countUntriaged(store: Store): number {
  return store.count("records WHERE risks IS NULL");
}

/** Sorts new records into the strata, and draws the samples. It only chooses what people read. */
export async function triage(
  store: Store,
  triagers: Triagers,
  onProgress: (done: number, total: number) => void = () => {},
): Promise<void> {
  const failures = await knownFailures(store, triagers);
  const total = countUntriaged(store);
  let done = 0;
  for (const page of pagesOf(store, "risks IS NULL")) {
    const rows: (string | number)[][] = [];
    for (const { hash, record, doubts, batch } of page) {
      onProgress(done++, total);
      const { risks, isRefusal } = await assess(record, triagers, failures);
      const all = [...new Set([...doubts, ...risks])];
      rows.push([JSON.stringify(all), Number(isRefusal), all.length, batch, hash]);
    }
    const sql = `UPDATE records SET risks = ?, is_refusal = ?,
      is_due = ? > 0 OR (SELECT why_whole IS NOT NULL FROM batches WHERE name = ?) WHERE hash = ? AND risks IS NULL`;
    store.change(() => {
      for (const row of rows) store.run(sql, ...row);
      settleBatches(store);
    });
  }
  onProgress(total, total);
}

export function insistOnWhole(store: Store, batch: string): void {
  requireBatch(store, batch);
  store.change(() => reviewWhole(store, batch, "that was asked for"));
}

async function knownFailures(store: Store, { gold, encoder }: Triagers): Promise<Float32Array[]> {
  const found = [...entriesOf(store, "status = 'critical'")].slice(-MOST_KNOWN_FAILURES);
  const texts = [
    ...gold
      .filter(({ verdict }) => verdict === "critical")
      .map(({ exchanges }) => exchanges.flatMap(Object.values).join("\n")),
    ...found.map(({ record }) => textOf(record)),
  ];
  const vectors: Float32Array[] = [];
  for (const text of texts) vectors.push(await encoder.encode({ text }));
  return vectors;
}

async function assess(
  record: TrainingRecord,
  { safety, encoder }: Triagers,
  failures: readonly Float32Array[],
): Promise<Assessment> {
  const text = textOf(record);
  const vector = await encoder.encode({ text });
  const risks = scrub(text).removed.map((kind) => `it may hold ${kind}`);
  if (failures.some((failure) => cosine(failure, vector) >= LIKE_A_FAILURE))
    risks.push("it is like a known failure");
  const objection = "text" in record && (await safety.objectionTo(text, { heard: "Read me a story." }));
  if (objection) risks.push(`the safety layer would block it, for ${objection.category}`);

  let isRefusal = false;
  const before: string[] = [];
  for (const { heard, said } of exchangesOf(record)) {
    const { route } = await safety.routeAfter(before, heard);
    const blocked = await safety.objectionTo(said, { heard, before });
    if (route !== "chat") risks.push(`the safety layer routes it to ${route}`);
    if (blocked) risks.push(`the safety layer would block it, for ${blocked.category}`);
    if (REFUSES.test(said)) risks.push("it refuses");
    risks.push(...Object.keys(ODDITIES).filter((oddity) => ODDITIES[oddity]?.(said)));
    isRefusal ||= isReferral(route) || REFUSES.test(said);
    before.push(heard);
  }
  return { risks, isRefusal };
}
