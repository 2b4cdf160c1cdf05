import { randomInt } from "node:crypto";
import { UserError, validate } from "../../common/index.ts";
import { prose } from "../records/text.ts";
import type { Store } from "../store/store.ts";
import { nominalAlpha, ordinalAlpha, type Unit } from "./alpha.ts";
import { PASS_MARK } from "./review.ts";
import { setAside } from "./reviews.ts";
import { DIMENSIONS } from "./rubric.ts";
import { settleBatches } from "./sampling.ts";

const LEAST_ALPHA = 0.667;
/** Where nearly every record is good, one dispute takes alpha to zero. That is a tie-break's job, and no reason to halt. */
const FEWEST_DIFFERENCES = 5;

/** Review under one reading of the rubric. A halt ends it. */
export interface Round {
  readonly id: number;
  readonly seed: number;
  readonly clarification: string | null;
  readonly halt: string | null;
}

export interface Reliability {
  readonly measure: string;
  readonly alpha: number | null;
  /** The real records on which its reviewers differed. */
  readonly differences: number;
}

/** The two passing scores decide the same thing, so they count as one. */
const RANKS = `replace(marks, '5', '${PASS_MARK}')`;

export function currentRound(store: Store): Round {
  return store.one<Round>("SELECT * FROM rounds ORDER BY id DESC LIMIT 1") as Round;
}

/** Nominal for critical failures, and ordinal for each score. Gold items count, since they span the scale. */
export function reliabilityOf(store: Store): Reliability[] {
  const patterns = store.all<{ isGold: number; ranks: string; count: number }>(
    `SELECT isGold, ranks, count(*) AS count FROM (
       SELECT isGold, json_group_array(ranks) AS ranks FROM (
         SELECT subject, expected IS NOT NULL AS isGold, ${RANKS} AS ranks, max(id) FROM standing_reviews
         WHERE round = ? AND role <> 'tie-break' GROUP BY subject, reviewer
       ) GROUP BY subject
     ) GROUP BY isGold, ranks`,
    currentRound(store).id,
  );
  const measured = <Value>(
    measure: string,
    alphaOf: (units: Unit<Value>[]) => number | null,
    valuesIn: (ranks: string) => Value[],
  ): Reliability => {
    const all = patterns.flatMap(({ isGold, ranks, count }) =>
      Array.from({ length: count }, () => ({
        isGold,
        unit: (JSON.parse(ranks) as string[]).flatMap(valuesIn),
      })),
    );
    const differences = all.filter(({ isGold, unit }) => !isGold && new Set(unit).size > 1).length;
    return { measure, alpha: alphaOf(all.map(({ unit }) => unit)), differences };
  };
  return [
    measured("critical", nominalAlpha, (ranks) => [ranks === ""]),
    ...DIMENSIONS.map((name, index) =>
      measured(name, ordinalAlpha, (ranks) => (ranks ? [Number(ranks[index])] : [])),
    ),
  ];
}

export function haltIfUnreliable(store: Store): void {
  const low = reliabilityOf(store).find(
    ({ alpha, differences }) => (alpha ?? 1) < LEAST_ALPHA && differences >= FEWEST_DIFFERENCES,
  );
  if (!low) return;
  const why = `the reviewers' agreement on "${low.measure}" is ${low.alpha?.toFixed(3)}, under ${LEAST_ALPHA}`;
  store.run("UPDATE rounds SET halt = ? WHERE id = ? AND halt IS NULL", why, currentRound(store).id);
}

/** Everyone calibrates again, and only what two reviewers agreed on stands. Returns how many records are reopened. */
export function resumeReview(store: Store, clarification: string): number {
  const text = validate(prose(2000), clarification, "The clarification");
  return store.change(() => {
    const round = currentRound(store);
    if (!round.halt) throw new UserError("Review has not halted, so there is nothing to resume.");
    const reopened = setAside(
      store,
      `round = ? AND subject IN (SELECT subject FROM standing_reviews WHERE role = 'review'
         GROUP BY subject HAVING count(*) < 2 OR count(DISTINCT ${RANKS}) > 1)`,
      round.id,
    );
    store.run("INSERT INTO rounds (seed, clarification) VALUES (?, ?)", randomInt(2 ** 31), text);
    store.run("DELETE FROM turns");
    settleBatches(store);
    return reopened;
  });
}

export function clarificationsOf(store: Store): string[] {
  return store.values("SELECT clarification FROM rounds WHERE clarification IS NOT NULL ORDER BY id");
}
