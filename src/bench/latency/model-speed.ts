import type { LlamaModel } from "../../models/index.ts";
import { quantileOf } from "../quantile.ts";

const RUNS = 5;
/** It is about as long as a long question, and gets a long answer from any model. */
export const SPEED_PROMPT =
  "Tell me a long story about a brave little fox who sails across the sea to find a lost island.";
export const SPEED_TOKENS = 24;

/** In tokens a second. */
export interface ModelSpeed {
  readonly read: number;
  readonly write: number;
}

/** With the cores to itself, and nothing but the persona in its context. */
export async function measureModelSpeed(model: LlamaModel): Promise<ModelSpeed> {
  const runs: ModelSpeed[] = [];
  for (let run = 0; run < RUNS; run++) runs.push(await once(model));
  const medianOf = (kind: keyof ModelSpeed): number =>
    quantileOf(
      runs.map((run) => run[kind]),
      0.5,
    );
  return { read: medianOf("read"), write: medianOf("write") };
}

async function once(model: LlamaModel): Promise<ModelSpeed> {
  const progress = async (): Promise<{ tokens: number; at: number }> => ({
    tokens: (await model.inspectCache()).tokensEvaluated,
    at: performance.now(),
  });
  await model.keepOnly([]);
  const request = { history: [], heard: SPEED_PROMPT, replySoFar: "" };
  const start = await progress();
  let [firstToken, chunks] = [start, 0];
  for await (const _ of model.draft(request, new AbortController().signal)) {
    if (chunks === 0) firstToken = await progress();
    if (chunks++ === SPEED_TOKENS) break;
  }
  const rate = (from: typeof start, to: typeof start): number =>
    ((to.tokens - from.tokens) / (to.at - from.at)) * 1000;
  return { read: rate(start, firstToken), write: rate(firstToken, await progress()) };
}
