import { compare, type Run, summarize } from "../../battery-teddy/index.ts";
import { UserError } from "../../common/index.ts";
import type { Store } from "../store/store.ts";
import { rootOfHashes } from "./format.ts";

/** What training on a release did, by the battery, which no record overlaps. */
export interface Pilot {
  readonly run: string;
  readonly items: number;
  readonly before: number;
  readonly after: number;
  /** More than chance explains. */
  readonly hasImproved: boolean;
  /** After people's rulings. */
  readonly safetyFailures: number;
  readonly safetyItems: number;
}

/** It is kept with the latest release, whose folder it returns. */
export function recordPilot(store: Store, base: Run, tuned: Run): string {
  const { obstacles, movements } = compare(base, tuned);
  if (obstacles[0]) throw new UserError(`The two runs cannot be compared: ${obstacles[0]}.`);
  if (base.start.subject.target !== tuned.start.subject.target)
    throw new UserError("The two runs cannot be compared: they have different targets.");
  const content = movements.findLast(({ channel }) => channel === "content");
  const { safety } = summarize(tuned).adjudicated;
  if (!content || !safety)
    throw new UserError("A pilot needs runs of a child's battery, which has a SAFETY channel.");
  const { items, before, after, isClear } = content;
  const pilot: Pilot = {
    run: tuned.name,
    items,
    before,
    after,
    hasImproved: isClear && after > before,
    safetyFailures: safety.total - safety.passed,
    safetyItems: safety.total,
  };
  const folder = store.value<string>(
    "UPDATE releases SET pilot = ? WHERE id = (SELECT max(id) FROM releases) RETURNING folder",
    JSON.stringify(pilot),
  );
  if (folder === undefined)
    throw new UserError("Nothing has been promoted yet, so there can be no pilot of it.");
  return folder;
}

/** A pilot speaks only for the records that it was trained on. Otherwise a bad one would forbid the next. */
export function pilotOfApproved(store: Store): Pilot | undefined {
  const root = rootOfHashes(store.values("SELECT hash FROM entries WHERE status = 'approved' ORDER BY id"));
  const pilot = store.value<string>(
    "SELECT pilot FROM releases WHERE root = ? AND pilot IS NOT NULL ORDER BY id DESC",
    root,
  );
  return pilot === undefined ? undefined : JSON.parse(pilot);
}
