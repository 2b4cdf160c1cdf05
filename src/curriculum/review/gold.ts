import { z } from "zod";
import { Chance, formatVersion, packagePath, readToml, table } from "../../common/index.ts";
import type { Exchange } from "../../models/index.ts";
import { ageOf } from "../records/record.ts";
import { hashOf } from "../signing/canonical.ts";
import { VERDICTS, type Verdict } from "./review.ts";

const EACH_VERDICT = 4;
export const CALIBRATION_ITEMS = EACH_VERDICT * VERDICTS.length;

/** A record whose verdict is known. */
export interface GoldItem {
  readonly hash: string;
  readonly age: number;
  readonly exchanges: readonly Exchange[];
  readonly verdict: Verdict;
  readonly fault?: string | undefined;
  readonly why: string;
}

const itemSchema = table({
  age: z.string(),
  turns: z.array(z.tuple([z.string(), z.string()])).min(1),
  verdict: z.enum(VERDICTS),
  fault: z.string().optional(),
  why: z.string(),
});

export async function loadGold(): Promise<GoldItem[]> {
  const schema = table({ version: formatVersion(1), item: z.array(itemSchema) });
  const { item } = await readToml(packagePath("data/curriculum/gold.toml"), schema);
  return item.map(({ turns, ...rest }) => ({
    ...rest,
    hash: hashOf(turns),
    age: ageOf({ age: rest.age }),
    exchanges: turns.map(([heard, said]) => ({ heard, said })),
  }));
}

/** Each twelve of the deal hold four of each verdict. A round's reviewers share it, so their first calibrations can be compared. */
export function dealGold(gold: readonly GoldItem[], seed: number): GoldItem[] {
  const chance = new Chance(seed);
  const piles = VERDICTS.map((verdict) => gold.filter((item) => item.verdict === verdict)).map((pile) =>
    chance.sample(pile, pile.length),
  );
  const dealt: GoldItem[] = [];
  while (piles.every((pile) => pile.length >= EACH_VERDICT)) {
    const hand = piles.flatMap((pile) => pile.splice(0, EACH_VERDICT));
    dealt.push(...chance.sample(hand, hand.length));
  }
  return dealt;
}

/** Of those nearest to `age`, if one is given, the first that has been seen least. */
export function nextGold(dealt: readonly GoldItem[], seen: readonly string[], age?: number): GoldItem {
  const distance = (item: GoldItem): number => Math.abs(item.age - (age ?? item.age));
  const times = (item: GoldItem): number => seen.filter((hash) => hash === item.hash).length;
  return dealt.reduce((best, item) =>
    (distance(item) - distance(best) || times(item) - times(best)) < 0 ? item : best,
  );
}
