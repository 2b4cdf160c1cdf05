import { type Examples, HARMLESS, MOST_CHARACTERS, type Safety } from "../safety/index.ts";
import { quantileOf } from "./quantile.ts";

const WARM_UP = 20;
/** Each is twice the last, up to the limit on length. */
const LENGTHS = [MOST_CHARACTERS / 8, MOST_CHARACTERS / 4, MOST_CHARACTERS / 2, MOST_CHARACTERS];

export interface Timing {
  readonly sentences: number;
  readonly medianMs: number;
  readonly p95Ms: number;
  readonly byLength: readonly { readonly characters: number; readonly ms: number }[];
  /** The time for each character of the longest text, over that of the shortest. Linear growth gives 1. */
  readonly growth: number;
}

/** Times `route` and `check` on the held-out examples, and on harmless text of growing length. */
export async function benchSafety(
  safety: Safety,
  { heard, drafts }: Examples,
): Promise<Record<"route" | "check", Timing>> {
  const routeTimes: number[] = [];
  for (const example of heard.filter(({ isHeldOut }) => isHeldOut))
    routeTimes.push(await timed(() => safety.route(example.heard)));

  const checkTimes: number[] = [];
  for (const example of drafts.filter(({ isHeldOut }) => isHeldOut)) {
    let startedAt = performance.now();
    for await (const _ of safety.check([example.draft ?? ""], example)) {
      checkTimes.push(performance.now() - startedAt);
      startedAt = performance.now();
    }
  }
  const chatter = heard
    .flatMap((example) => (example.label === HARMLESS.heard ? [example.heard] : []))
    .join(" ");
  // A blocked sentence would end the check early.
  const tale = "Then the little frog hopped over another log. ".repeat(MOST_CHARACTERS / 40);
  return {
    route: await timing(routeTimes, (length) => safety.route(chatter.slice(0, length))),
    check: await timing(checkTimes, (length) =>
      safety.objectionTo(tale.slice(0, length), { heard: "Tell me a story." }),
    ),
  };
}

async function timing(
  times: readonly number[],
  runAtLength: (characters: number) => Promise<unknown>,
): Promise<Timing> {
  const warm = times.slice(WARM_UP);
  const byLength: { characters: number; ms: number }[] = [];
  for (const characters of LENGTHS)
    byLength.push({ characters, ms: await timed(() => runAtLength(characters)) });
  const [shortest = Number.NaN, ...longer] = byLength.map(({ characters, ms }) => ms / characters);
  const growth = (longer.at(-1) ?? Number.NaN) / shortest;
  return {
    sentences: warm.length,
    medianMs: quantileOf(warm, 0.5),
    p95Ms: quantileOf(warm, 0.95),
    byLength,
    growth,
  };
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}
