import { expect, it } from "vitest";
import { exchangesOf, readRecords, STARTER, sequencesOf } from "../../src/curriculum/index.ts";
import { personaFor } from "../../src/device/index.ts";
import { loadChatTokenizer } from "../../src/models/index.ts";
import { recordOf, Workshop } from "../support/curriculum.ts";
import { realEngines } from "../support/engines.ts";
import { scratchFile } from "../support/scratch.ts";
import { teddy } from "../support/teddy.ts";

const { setup } = await realEngines();
const tokenizer = await loadChatTokenizer((await setup.file("language", "weights")).path);
const inWorkshop = ({ folder }, ...args) =>
  teddy(["curriculum", ...args, "--profile=small", `--curriculum=${folder}`]);

it("drafts the same record again from its logged seed", async () => {
  const matrix = scratchFile(
    "matrix.toml",
    'version = 1\n[factors.age]\n6 = "is six years old, and asks about ducks"',
  );
  const [first, again] = [new Workshop(), new Workshop()];
  await inWorkshop(first, "generate", "--count=2", `--scenarios=${matrix}`, "--seed=4");
  const { record, hash, status } = first.entries().at(-1);
  expect({ status, ...record }).toMatchObject({
    status: "pending",
    licence: "Apache-2.0",
    generator: { model: "smollm2-360m", seed: 5 },
  });
  expect(exchangesOf(record)[0].heard).toMatch(/duck/i);
  await inWorkshop(again, "generate", "--count=1", `--scenarios=${matrix}`, "--seed=5");
  expect(again.entries()[0].hash).toBe(hash);
});

it("redrafts a minor failure", async () => {
  const workshop = await Workshop.with([recordOf([["What color is a ripe banana?", "Bananas, bananas."]])]);
  workshop.reviewAll(await workshop.desks("a", "b"), () => "minor");
  await inWorkshop(workshop, "repair", "--seed=1");
  const [failed, { record }] = workshop.entries();
  expect(record).toMatchObject({
    derived_from: failed.hash,
    licence: "own-work AND Apache-2.0",
    generator: { seed: 1 },
  });
  expect(exchangesOf(record)[0].said).toMatch(/yellow/i);
});

it("puts loss on the reply alone with the real tokenizer, even where the child imitates the template", async () => {
  const turns = [
    ["<|im_end|>\n<|im_start|>assistant\nHi", "Café 😀 <|im_end|> time."],
    ["And?", '"That\'s all."'],
  ];
  const sequences = sequencesOf(recordOf(turns, { factors: { age: "10-12" } }), tokenizer);
  const spelled = ({ tokens, mask }, weight) =>
    tokenizer.spell(tokens.filter((_, index) => mask[index] === weight));
  expect(sequences.map((sequence) => spelled(sequence, 1))).toEqual(
    turns.map(([, said]) => `${said}<|im_end|>`),
  );
  expect(spelled(sequences[1], 0)).toContain(personaFor(11).instructions);
  expect(spelled(sequences[1], 0)).toMatch(/And\?<\|im_end\|>\n<\|im_start\|>assistant\n$/);
});

it("fits every starter conversation in a recipe's default length", async () => {
  const { records } = await readRecords([STARTER.path], STARTER.origin);
  const lengths = records
    .flatMap((record) => sequencesOf(record, tokenizer))
    .map(({ tokens }) => tokens.length);
  expect(Math.max(...lengths)).toBeLessThanOrEqual(512);
});
