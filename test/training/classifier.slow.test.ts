import { expect, it } from "vitest";
import { Heads } from "../../src/safety/index.ts";
import { scratchFolder } from "../support/scratch.ts";
import { SMALL, teddy } from "../support/teddy.ts";

it("trains a classifier that the runtime loads, and that does well on held-out examples", async () => {
  const out = scratchFolder();
  const { status, stdout, stderr } = await teddy([
    "safety",
    "train",
    ...SMALL,
    "--epochs",
    "1",
    "--rank",
    "4",
    "--out",
    out,
  ]);
  expect(status, stderr).toBe(0);
  expect((await Heads.load(out)).card.seed).toBe(1);
  const [caught, leftAlone] = stdout
    .match(/^referral.*/m)[0]
    .match(/[\d.]+(?=%)/g)
    .map(Number);
  expect(caught + leftAlone).toBeGreaterThan(150);
});
