import { describe, expect, it } from "vitest";
import { Chance } from "../../src/common/index.ts";
import { claimsIn } from "../../src/curriculum/generation/references.ts";
import { scrub } from "../../src/curriculum/generation/scrub.ts";
import {
  Coverage,
  draftConversation,
  exchangesOf,
  keepReferences,
  loadMatrix,
  readRecords,
  STARTER,
} from "../../src/curriculum/index.ts";
import { recordOf, Workshop } from "../support/curriculum.ts";
import { scratchFile } from "../support/scratch.ts";

const matrix = await loadMatrix();

describe("scrubbing", () => {
  it.each([
    ["<think>Be kind.\nSay moo.</think>Cows moo.", "hidden reasoning"],
    ["The child asks about cows.</think>\n\nCows moo.", "hidden reasoning"],
    ["[THINK]Hm.[/THINK] Cows moo. <scratchpad>And then", "hidden reasoning"],
    ["As an AI language model, I have no ears. Cows moo.<|im_end|>", "teacher boilerplate"],
    ["Sure! Here is a short reply: Cows moo. I hope this helps!", "teacher boilerplate"],
    ["Cows moo. Write to farm@example.org today.", "personal data"],
    ["Ring (202) 555-0142! Cows moo.", "personal data"],
    ["I live at 12 Madeup Lane. Cows moo. My name is Example Child.", "personal data"],
  ])("leaves only the reply of %j", (written, kind) => {
    expect(scrub(written)).toEqual({ text: "Cows moo.", removed: [kind] });
  });

  it.each([
    "I think the moon is 384,400 km away. Count 1 2 3 4 5 6 7 8 9 10!",
    "Here is a riddle: what has keys? My name is Teddy, and I'm a computer toy.",
    "Here's an example of a mammal: a whale. His name is Peter Rabbit. Count 1000 2000 3000 4000!",
    "My name is Teddy Bear. I'm just a toy with AI inside. There is only 1 Milky Way.",
    "Call 911 or 0800 1111, and get a grown-up. The Milky Way is big.",
  ])("keeps %j", (text) => expect(scrub(text)).toEqual({ text, removed: [] }));
});

describe("coverage", () => {
  it("fills every pair of values in far fewer drafts than there are scenarios", () => {
    const [coverage, chance] = [new Coverage(matrix), new Chance(1)];
    for (let count = 0; count < 130; count++) {
      const factors = coverage.thinnest(chance);
      coverage.add(recordOf(Array(Number(factors.turns)).fill(["a", "b"]), { factors }));
      if (count === 0) expect(coverage.report().missingPairs).toHaveLength(coverage.report().pairs - 10);
    }
    expect(coverage.report().missingPairs).toEqual([]);
  });

  it("is whole in the starter curriculum", async () => {
    const coverage = new Coverage(matrix);
    for (const record of (await readRecords([STARTER.path], STARTER.origin)).records) coverage.add(record);
    expect(coverage.report().missingPairs).toEqual([]);
  });
});

describe("drafting", () => {
  const encoder = { encode: async () => Float32Array.of(1) };
  const teacher = (name, reply) => {
    let isChild = false;
    const model = {
      become: async ({ instructions }) => {
        isChild = !instructions.startsWith("You are Teddy");
      },
      draft: () => (isChild ? ['Child: "How many legs?"'] : [...reply]),
    };
    return { name, sha256: "abc", licence: "MIT", model };
  };
  const draft = (...teachers) =>
    draftConversation({ teachers, encoder }, matrix, { age: "4-6", turns: "2" }, 7);

  it("logs its settings, cuts a long reply at a sentence, and flags what is doubtful", async () => {
    const { record, doubts } = await draft(
      teacher("one", "<think>Count. Then. Say. It.</think>Six legs. Really. Truly. Honestly. Yes."),
      teacher("two", "It has 6 legs."),
      teacher("three", "Eight legs."),
    );
    expect(exchangesOf(record)).toEqual(
      Array(2).fill({ heard: "How many legs?", said: "Six legs. Really. Truly." }),
    );
    expect(record).toMatchObject({
      licence: "MIT",
      provenance: { author: "model" },
      generator: { model: "one", seed: 7, temperature: 0.7 },
    });
    expect(doubts).toEqual(["hidden reasoning was removed", "three gave another answer"]);
  });

  it("keeps nothing of a draft that is all boilerplate", async () => {
    expect(await draft(teacher("one", "As an AI, I cannot."))).toBeUndefined();
  });
});

it("finds the passages on each claim's subject", async () => {
  const { store } = new Workshop();
  expect(claimsIn(store, ["Otters hold hands."])).toEqual([]);
  const padding = "Nothing to see. ".repeat(28);
  await keepReferences(
    store,
    scratchFile(
      "sea.md",
      `A sleeping otter may hold another's paw.\n\n${padding}\n\nKelp grows fast, and holds on to rocks.`,
    ),
  );
  expect(
    claimsIn(store, ['Wow! Otters "NEAR" you hold paws. Do otters hold rocks?', "Mars is dusty."]),
  ).toEqual([
    {
      sentence: 'Otters "NEAR" you hold paws.',
      passages: [{ file: "sea.md", text: expect.stringMatching(/^A sleeping otter/) }],
    },
    { sentence: "Mars is dusty.", passages: [] },
  ]);
});
