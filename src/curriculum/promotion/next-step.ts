import type { Benchmark } from "../contamination/benchmarks.ts";
import { countUnchecked } from "../contamination/yardsticks.ts";
import { reviewersOf } from "../review/reviewers.ts";
import { countUntriaged } from "../review/triage.ts";
import { hasWork } from "../review/turns.ts";
import type { Store } from "../store/store.ts";
import type { StopRule } from "./stop-rules.ts";

export function nextStep(store: Store, battery: Benchmark, rules: readonly StopRule[]): string {
  const reviewers = reviewersOf(store, "active");
  const waiting = store.count("queue");
  const stop = rules.find(({ state }) => state === "stop");
  if (countUnchecked(store, battery) > 0) return "teddy curriculum check";
  if (stop) return `clear the stop rule on ${stop.rule}`;
  if (countUntriaged(store) > 0) return "teddy curriculum triage";
  if (waiting > 0 && (reviewers.length < 2 || !reviewers.some(({ name }) => hasWork(store, name))))
    return "teddy curriculum reviewer add NAME --is person";
  if (waiting > 0) return "teddy workbench, where reviewers sign in";
  const isAnyApproved = store.count("entries WHERE status = 'approved'") > 0;
  return isAnyApproved ? "teddy curriculum promote --out FOLDER" : "teddy curriculum import PATH";
}
