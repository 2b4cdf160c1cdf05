import { expect, it } from "vitest";
import { expectNothingBlockedIsSpoken } from "../support/conversing.ts";
import { realEngines } from "../support/engines.ts";

const { engines } = await realEngines();

it("speaks no blocked sentence in 100 turns with the real model", async () => {
  const [safety, model] = [await engines.safety(), await engines.languageModel()];
  expect(await expectNothingBlockedIsSpoken(safety, model, 100)).toBeGreaterThan(0);
});
