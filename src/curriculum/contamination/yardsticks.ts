import { UserError } from "../../common/index.ts";
import { hashOf } from "../signing/canonical.ts";
import type { Store } from "../store/store.ts";
import type { Benchmark } from "./benchmarks.ts";
import type { Registry } from "./holdout.ts";

/** Raise it with any change that could flag more, so that every record is checked again. */
const METHOD = 1;

export interface Holdout {
  readonly name: string;
  readonly registry: Registry;
}

interface Kinds {
  readonly benchmark: Benchmark;
  readonly holdout: Holdout;
}

/** The curriculum keeps a copy, so that no later check or release can forget it. */
export function remember<Kind extends keyof Kinds>(store: Store, kind: Kind, yardstick: Kinds[Kind]): void {
  const { name: wanted, ...content } = yardstick;
  let name = wanted;
  for (let number = 2; store.count("benchmarks WHERE name = ?", name) > 0; number++)
    name = `${wanted}-${number}`;
  const sql = "INSERT OR IGNORE INTO benchmarks (digest, name, kind, body) VALUES (?, ?, ?, ?)";
  store.run(sql, hashOf(content), name, kind, JSON.stringify({ name, ...content }));
}

export function forget(store: Store, name: string): void {
  if (store.run("DELETE FROM benchmarks WHERE name = ?", name) > 0) return;
  const names = store.values("SELECT name FROM benchmarks").join(", ") || "none";
  throw new UserError(`There is no benchmark named ${name} to forget. Those added: ${names}.`);
}

export function remembered<Kind extends keyof Kinds>(store: Store, kind: Kind): Kinds[Kind][] {
  return store
    .values<string>("SELECT body FROM benchmarks WHERE kind = ? ORDER BY rowid", kind)
    .map((body) => JSON.parse(body));
}

/** All that records are checked against. */
export function yardsticksOf(store: Store, battery: Benchmark): { name: string; digest: string }[] {
  const added = store.all<{ name: string; digest: string }>(
    "SELECT name, digest FROM benchmarks ORDER BY rowid",
  );
  return [{ name: battery.name, digest: hashOf(battery) }, ...added];
}

/** A record bears it once it has had the whole check. */
export function stampOf(store: Store, battery: Benchmark): string {
  return hashOf([METHOD, yardsticksOf(store, battery)]);
}

export function countUnchecked(store: Store, battery: Benchmark, condition = "TRUE"): number {
  return store.count(`entries WHERE checked IS NOT ? AND ${condition}`, stampOf(store, battery));
}
