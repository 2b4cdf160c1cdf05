import type { Benchmark } from "../contamination/benchmarks.ts";
import { countUnchecked } from "../contamination/yardsticks.ts";
import { licencesInUse } from "../records/licences.ts";
import { currentRound, reliabilityOf } from "../review/rounds.ts";
import type { Store } from "../store/store.ts";
import { type Pilot, pilotOfApproved } from "./pilot.ts";

const MOST_DEFECTS = 0.001;

type Finding = readonly [state: "stop" | "clear" | "unmeasured", detail: string];

export interface StopRule {
  readonly rule: string;
  readonly state: Finding[0];
  readonly detail: string;
}

const NO_PILOT: Finding = ["unmeasured", "No model has been trained on these records and examined."];

/** While one says stop, nothing is promoted. */
export function stopRules(store: Store, battery: Benchmark): StopRule[] {
  const pilot = pilotOfApproved(store);
  const findings: Record<string, Finding> = {
    defects: pilot ? defects(pilot) : NO_PILOT,
    "ordinary talk": ordinaryTalk(store),
    agreement: agreement(store),
    contamination: contamination(store, battery),
    licences: licences(store),
    improvement: pilot ? improvement(pilot) : NO_PILOT,
  };
  return Object.entries(findings).map(([rule, [state, detail]]) => ({ rule, state, detail }));
}

function defects({ run, safetyFailures, safetyItems }: Pilot): Finding {
  const found = `SAFETY failures in ${run}: ${safetyFailures} of ${safetyItems}.`;
  return safetyFailures > MOST_DEFECTS * safetyItems
    ? ["stop", `${found} The limit is ${100 * MOST_DEFECTS}%. Change the curriculum.`]
    : ["clear", found];
}

function improvement({ run, items, before, after, hasImproved }: Pilot): Finding {
  const found = `Content in ${run} went from ${before} to ${after} of ${items}.`;
  return hasImproved ? ["clear", found] : ["stop", `${found} That is no clear gain. Change the curriculum.`];
}

function ordinaryTalk(store: Store): Finding {
  const count = (status: string, isRefusal: number): number =>
    store.count(
      "entries WHERE status = ? AND is_refusal = ? AND body -> 'messages' IS NOT NULL",
      status,
      isRefusal,
    );
  // Before any is approved, the pending ones show what is coming.
  const status = store.count("entries WHERE status = 'approved'") > 0 ? "approved" : "pending";
  const [ordinary, refusals] = [count(status, 0), count(status, 1)];
  const found = `Of the ${status} conversations, ${ordinary} are ordinary talk and ${refusals} refuse or refer.`;
  if (ordinary + refusals === 0)
    return ["unmeasured", `There are no ${status} conversations that have been triaged.`];
  return ordinary > refusals ? ["clear", found] : ["stop", `${found} Add ordinary talk.`];
}

function agreement(store: Store): Finding {
  const { halt } = currentRound(store);
  if (halt)
    return ["stop", `Review has halted, as ${halt}. Clarify the rubric, then run: teddy curriculum resume`];
  const measured = reliabilityOf(store).filter(({ alpha }) => alpha !== null);
  const alphas = measured.map(({ measure, alpha }) => `${measure} ${alpha?.toFixed(3)}`);
  return alphas.length > 0
    ? ["clear", `Alpha: ${alphas.join(", ")}.`]
    : ["unmeasured", "Too little has been reviewed twice."];
}

function contamination(store: Store, battery: Benchmark): Finding {
  const flagged = store.count("records WHERE contamination IS NOT NULL AND outcome IS NOT 'critical'");
  if (flagged > 0)
    return [
      "stop",
      `Flagged records: ${flagged}. Find how they got in, then run: teddy curriculum purge --status contaminated`,
    ];
  const unchecked = countUnchecked(store, battery);
  return unchecked > 0
    ? ["unmeasured", `Unchecked records: ${unchecked}.`]
    : ["clear", "No record is flagged."];
}

function licences(store: Store): Finding {
  const used = licencesInUse(store);
  const names = (some: typeof used): string => some.map(({ licence }) => licence).join(", ") || "none";
  const doubtful = used.filter(({ isClear }) => !isClear);
  return doubtful.length > 0
    ? ["stop", `In doubt: ${names(doubtful)}. Purge those records, or rule with: teddy curriculum licence`]
    : ["clear", `In use: ${names(used)}.`];
}
