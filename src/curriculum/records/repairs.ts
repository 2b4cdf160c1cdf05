import { UserError, validate } from "../../common/index.ts";
import type { Exchange } from "../../models/index.ts";
import { type Entry, entriesOf, shortHash } from "../store/entries.ts";
import type { Store } from "../store/store.ts";
import { bothLicences } from "./licences.ts";
import { exchangesOf, messagesOf, type TrainingRecord } from "./record.ts";
import { prose } from "./text.ts";

/** New words for one reply, or for a whole passage. */
export interface Mending {
  readonly text: string;
  readonly author: TrainingRecord["provenance"]["author"];
  readonly generator?: TrainingRecord["generator"];
  readonly licence?: string;
}

/** The turns up to the one that is to be mended, which by default is the last. */
export function turnsToMend({ hash, status, record }: Entry, turn?: number): Exchange[] {
  if (status !== "minor" && status !== "critical")
    throw new UserError(
      `${shortHash(hash)} is ${status}. Only a record that reviewers rejected can be repaired.`,
    );
  const exchanges = exchangesOf(record);
  if (turn !== undefined && turn > exchanges.length)
    throw new UserError(`${shortHash(hash)} has no turn ${turn}. It has ${exchanges.length}.`);
  return exchanges.slice(0, turn);
}

/** A new record that names the old as its origin. The old one stays rejected. */
export function repairOf(entry: Entry, turn: number | undefined, mending: Mending): TrainingRecord {
  const place = turnsToMend(entry, turn).length - 1;
  const { record, hash } = entry;
  const text = validate(prose(), mending.text, "The new text");
  const exchanges = exchangesOf(record);
  if (text === ("text" in record ? record.text : exchanges[place]?.said))
    throw new UserError(`That is what ${shortHash(hash)} already says.`);
  const mended = exchanges.map((exchange, index) =>
    index === place ? { ...exchange, said: text } : exchange,
  );
  return {
    version: 1,
    ...("text" in record ? { text } : { messages: messagesOf(mended) }),
    provenance: { source: record.provenance.source, author: mending.author },
    licence: bothLicences(record.licence, mending.licence ?? record.licence),
    factors: record.factors,
    ...(mending.generator && { generator: mending.generator }),
    derived_from: hash,
  };
}

/** Minor failures of one turn that nobody has yet tried to mend. In a longer record, a person must name the turn. */
export function unrepaired(store: Store): Entry[] {
  const condition = "status = 'minor' AND hash NOT IN (SELECT parent FROM records WHERE parent IS NOT NULL)";
  return [...entriesOf(store, condition)].filter(({ record }) => exchangesOf(record).length === 1);
}
