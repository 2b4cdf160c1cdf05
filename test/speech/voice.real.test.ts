import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { splitOnnx } from "../../src/models/engine.ts";
import { joinSamples, peakOf } from "../../src/speech/index.ts";
import { realEngines } from "../support/engines.ts";
import { collect } from "../support/fakes.ts";

const real = await realEngines();
const voice = await real.engines.steadyVoice();
const SENTENCE = "A long time ago, a little hedgehog set off through the tall wet grass to look for the sea.";

it("streams the very sound that it makes of the whole sentence, at much the same level", async () => {
  const [whole, streamed] = [
    await voice.synthesize(SENTENCE),
    joinSamples(await collect(voice.stream(SENTENCE))),
  ];
  const gain = peakOf(streamed) / peakOf(whole);
  expect([streamed.length, Math.abs(Math.log2(gain)) < 0.7]).toEqual([whole.length, true]);
  expect(peakOf(streamed.map((sample, index) => sample - gain * whole[index]))).toBeLessThan(1e-4);
});

it("streams only a pause for a sentence with no words, and is free again after one that is dropped", async () => {
  expect(peakOf(joinSamples(await collect(voice.stream("..."))))).toBe(0);
  for await (const _ of voice.stream(SENTENCE)) break;
  expect(peakOf(joinSamples(await collect(voice.stream("Hello."))))).toBeGreaterThan(0.2);
});

it("leaves whole a model that has no such weights", async () => {
  const model = readFileSync((await real.setup.file("voice", "weights")).path);
  expect(splitOnnx(model, "dec.renamed.weight")).toBeUndefined();
});
