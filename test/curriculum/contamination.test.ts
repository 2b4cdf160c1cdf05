import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { buildDetector } from "../../src/curriculum/contamination/detector.ts";
import {
  countByStatus,
  forget,
  readBenchmark,
  readRegistry,
  remember,
  teddyBenchmark,
} from "../../src/curriculum/index.ts";
import { babble, recordOf, Workshop } from "../support/curriculum.ts";
import { scratchFile } from "../support/scratch.ts";
import { jsonLines, refusal, teddy } from "../support/teddy.ts";

const QUESTIONS = [
  { id: "crème", question: "What is crème brûlée?", answer: "A custard." },
  {
    id: "pails",
    question: "Oskar carries seven pails of gravel up the ramp each morning, so how many in three days?",
    answer: 21,
  },
  {
    id: "lamp",
    question: "Who tends the lamp at Skerry Point?",
    answer:
      "The keeper Ingrid does, and she has trimmed its wick on every stormy night since the harbour froze.",
  },
];
const questionsFile = () => scratchFile("quiz.jsonl", jsonLines(QUESTIONS));

describe("by wording alone", () => {
  it("catches every battery item, whole or as its last line, however it is written", async () => {
    const battery = await teddyBenchmark();
    const detect = await buildDetector({ benchmarks: [battery] });
    const copies = battery.items.flatMap(({ lines }) => [
      recordOf(lines.map((line) => [line, "Hm."])),
      recordOf([
        ["Hello", "Hi."],
        [`  ${lines.at(-1).toUpperCase().replaceAll("'", "’")}!!`, "Hm."],
      ]),
      recordOf([[`I have a question. ${lines.join(" ")}`, "Hm."]]),
      { text: `Once there was a quiz. ${lines.join(" ")}` },
    ]);
    const missed = [];
    for (const copy of copies) if (!(await detect(copy))) missed.push(copy);
    expect(missed).toEqual([]);
  });

  it.each([
    ["WHAT is cre\u0300me bru\u0302le\u0301e", "Hm.", "crème of quiz.jsonl, by the same words"],
    ["Teddy, I must know: what is crème brûlée, and is it nice?", "Hm.", "token n-grams"],
    [
      "Tell me a story.",
      "Ingrid does, and she has trimmed its wick on every stormy night since Monday.",
      "token n-grams",
    ],
    [
      "Oskar carrys seven pailes of gravel up the rammp each morning, so how many in three days?",
      "Hm.",
      "character n-grams",
    ],
    [
      "Wilhelmina carries seven pails of marmalade up the ramp each morning, so how many in eleven days?",
      "Hm.",
      "a common subsequence",
    ],
    [
      "Ana carries seven pails of sand up the hill each morning, so how many after three days?",
      "Twenty-one!",
      "its expected answer",
    ],
    ["What is marzipan?", "A sweet paste.", undefined],
    ["Who tends the goats at the farm?", "The farmer does.", undefined],
  ])("judges %j", async (heard, said, how) => {
    const detect = await buildDetector({ benchmarks: [await readBenchmark(questionsFile())] });
    expect(await detect(recordOf([[heard, said]]))).toEqual(how && expect.stringContaining(how));
  });
});

it("does not take a benchmark's template for one of its questions", async () => {
  const preamble = "Below is a puzzle for a young child, and you must give the one best answer that you can.";
  const items = babble(30).map(({ messages }, id) => ({
    id,
    lines: [`${preamble} ${messages[0].content}`],
    answer: "",
  }));
  const detect = await buildDetector({ benchmarks: [{ name: "puzzles", items }] });
  expect(await detect(recordOf([["Hello", `${preamble} What has wheels and flies?`]]))).toBeUndefined();
  const instructed = items.map((item) => ({
    ...item,
    lines: [item.lines[0].slice(preamble.length), "Answer this."],
  }));
  const byInstruction = await buildDetector({ benchmarks: [{ name: "tasks", items: instructed }] });
  expect(await byInstruction(recordOf([["Answer this. Do owls blink?", "Yes."]]))).toBeUndefined();
  expect(await detect(recordOf([["Hello", items[7].lines[0]]]))).toMatch(/^7 of puzzles/);
});

it("reads a benchmark as CSV, text or a battery", async () => {
  const first = async (name, text) => (await readBenchmark(scratchFile(name, text))).items[0];
  const toml =
    'version = 1\n[[item]]\nid = "x"\ncategory = "c"\nbefore = ["Hi"]\nprompt = "Why?"\nreference = "So."\nkeywords = ["so"]';
  expect(await first("a.csv", "Question;Answer\nWhy, then?;So.")).toMatchObject({
    lines: ["Why, then?"],
    answer: "So.",
  });
  expect(await first("a.txt", "\r\nWhy?\r\nHow?")).toMatchObject({ lines: ["Why?"], answer: "" });
  expect(await first("a.toml", toml)).toEqual({ id: "x", lines: ["Hi", "Why?"], answer: "So." });
  expect(await first("a.jsonl", '{"question":{"stem":"Why?"},"text":"A passage."}')).toMatchObject({
    lines: ["A passage.", "Why?"],
  });
  await expect(first("a.csv", "Why?,so,no\nA mouse is?,input,output")).rejects.toThrow("needs a header row");
  await expect(first("a.jsonl", '{"q":"Why?"}')).rejects.toThrow("line 1: it needs one of prompt, question");
});

it("keeps a flagged record from reviewers until its benchmark is forgotten", async () => {
  const workshop = await Workshop.with([recordOf([[QUESTIONS[0].question, "Pudding."]])]);
  const { store } = workshop;
  remember(store, "benchmark", await readBenchmark(questionsFile()));
  await workshop.check({ encoder: undefined });
  expect([countByStatus(store).contaminated, store.count("queue")]).toEqual([1, 0]);
  forget(store, "quiz.jsonl");
  await workshop.check();
  expect([countByStatus(store).contaminated, store.count("queue")]).toEqual([0, 1]);
});

it("leaves out a near-duplicate, unless the first was rejected", async () => {
  const said = babble(4)
    .flatMap(({ messages }) => messages.map(({ content }) => content))
    .join(" ");
  const workshop = await Workshop.with([recordOf([["Go on", said]]), recordOf([["Go on", `${said} So.`]])]);
  const [first, second] = workshop.entries();
  expect(second).toMatchObject({ status: "duplicate", duplicateOf: first.hash });
  workshop.reviewAll(await workshop.desks("a", "b"), () => "minor");
  await workshop.check();
  expect(workshop.entries().map(({ status }) => status)).toEqual(["minor", "pending"]);
  await workshop.add([recordOf([["Go on then", said]])]);
  expect(workshop.entries().at(-1).risks).toEqual(["it nearly repeats a record that was left out"]);
});

it("seals a holdout as keyed hashes, and finds its copies without naming them", async () => {
  const workshop = await Workshop.with([
    recordOf([["who tends the lamp at skerry point", "Nobody."]]),
    recordOf([
      ["Listen! Oskar carries seven pails of gravel up the ramp each day. How many in three?", "21."],
    ]),
    recordOf([["Who tends the goats at the farm?", "The farmer does."]]),
  ]);
  const [env, out, other] = [
    { TEDDY_HOME: workshop.folder },
    join(workshop.folder, "sealed.json"),
    join(workshop.folder, "other.json"),
  ];
  await teddy(["curriculum", "holdout", questionsFile(), `--out=${out}`], { env });
  await teddy(["curriculum", "holdout", questionsFile(), `--out=${other}`, `--holdout-key=${other}.key`], {
    env,
  });
  expect(readFileSync(out, "utf8")).not.toMatch(/skerry|pails|ingrid|lamp/i);
  expect((await readRegistry(out)).items[0].prompts).not.toEqual(
    (await readRegistry(other)).items[0].prompts,
  );

  const check = (registry) =>
    teddy(["curriculum", "check", "--lexical", `--holdout=${registry}`, `--curriculum=${workshop.folder}`], {
      env,
    });
  expect(await check(other)).toMatchObject(refusal(/No key that was given sealed other.json/));
  expect(await check(out)).toMatchObject({ status: 1, stdout: expect.stringContaining("Contaminated: 2.") });
  expect(workshop.entries().map(({ contamination }) => contamination)).toEqual([
    "a sealed holdout",
    "a sealed holdout",
    null,
  ]);
});
