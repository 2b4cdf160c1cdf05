import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  countByStatus,
  exchangesOf,
  findEntry,
  hashOf,
  pairsIn,
  planPurge,
  purge,
  readRecords,
  repairOf,
  Store,
  unimport,
  verifyRelease,
} from "../../src/curriculum/index.ts";
import { LONGEST_PASSAGE, passagesOf } from "../../src/curriculum/records/text.ts";
import { babble, recordOf, Workshop } from "../support/curriculum.ts";
import { scratchFile, scratchFolder } from "../support/scratch.ts";
import { jsonLines, refusal, teddy } from "../support/teddy.ts";

const ORIGIN = { source: "a test", licence: "own-work", author: "model" };
const read = async (name, text) => (await readRecords([scratchFile(name, text)], ORIGIN)).records;
const [ASKED, SAID] = ["Is a café, a shop?", "Yes.\nIt sells drinks."];
const EXPECTED = recordOf([[ASKED, SAID]]);

describe("import", () => {
  it.each([
    ["chat.jsonl", jsonLines([{ messages: EXPECTED.messages, id: 7 }])],
    [
      "share.jsonl",
      jsonLines([
        {
          conversations: [
            { from: "human", value: ASKED },
            { from: "gpt", value: SAID },
          ],
        },
      ]),
    ],
    [
      "alpaca.jsonl",
      `\uFEFF${JSON.stringify({ instruction: ASKED.normalize("NFD"), input: null, output: ` ${SAID}\u200B` })}\r\n\r\n`,
    ],
    [
      "parts.jsonl",
      jsonLines([
        {
          messages: [
            { role: "developer", content: "" },
            { role: "user", content: [{ type: "text", text: ASKED }] },
            EXPECTED.messages[1],
          ],
        },
      ]),
    ],
    ["alpaca.json", JSON.stringify([{ instruction: ASKED, input: "", output: SAID }], null, 2)],
    [
      "alpaca.CSV",
      Buffer.from(
        `My set\r\nInstruction;Input;Output\r\n${ASKED};;"${SAID.replace("\n", "\r\n")}"\r\n;;\r\n`,
        "latin1",
      ),
    ],
    ["chat.csv", `conversation,role,content\n1,User,"${ASKED}"\n1,Assistant,"${SAID}"\n`],
    ["cells.csv", `messages\n"${JSON.stringify(EXPECTED.messages).replaceAll('"', '""')}"\n`],
  ])("reads %s as the same record", async (name, text) => {
    expect((await read(name, text)).map(hashOf)).toEqual([hashOf(EXPECTED)]);
  });

  it("keeps a row's own origin, history and system message", async () => {
    const row = {
      system: "Be brief.",
      history: [["Hi", "Hello!"]],
      instruction: "Add",
      input: "2, 3",
      output: 5,
    };
    const own = { license: "MIT", source: "sums", factors: { age: 7 }, generator: { seed: 3 } };
    const [record] = await read("a.jsonl", jsonLines([{ ...row, ...own }]));
    expect(record).toMatchObject({
      licence: "MIT",
      provenance: { source: "sums" },
      factors: { age: "7" },
      generator: { seed: 3 },
    });
    expect(record.messages.map(({ content }) => content)).toEqual([
      "Be brief.",
      "Hi",
      "Hello!",
      "Add\n\n2, 3",
      "5",
    ]);
    expect(exchangesOf(record)).toHaveLength(2);
  });

  it("cuts text into passages, and loses no character", () => {
    const pieces = fc.constantFrom(
      "Owls hoot. ",
      "and so on ",
      "\n\n",
      "\r\n",
      "x".repeat(900),
      "Dr. Who? ",
      "😀".repeat(500),
    );
    const property = fc.property(fc.array(pieces, { maxLength: 40 }), (parts) => {
      const passages = passagesOf(parts.join(""));
      expect(passages.join("").replace(/\s/g, "")).toBe(parts.join("").replace(/\s/g, ""));
      expect(passages.filter(({ length }) => length === 0 || length > LONGEST_PASSAGE)).toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it.each([
    ["z.jsonl", '{"instruction":"a","output":"b"}\n{"instruction":"a"', /z.jsonl, line 2: it is not JSON/],
    ["z.jsonl", '{"instruction":"a"}', /line 1: it has no reply/],
    ["z.jsonl", '{"messages":[{"role":"user","content":"a"}]}', /line 1: messages must go user, assistant/],
    ["z.jsonl", '{"prompt":"a\\u001b","response":"b"}', /prompt has characters that are not text/],
    ["z.jsonl", jsonLines([{ prompt: "a".repeat(4001), response: "b" }]), /over the limit of 4000/],
    ["z.csv", "instruction,output\na,b\nc,", /z.csv, row 3: it has no reply/],
    ["z.csv", "conversation,role,content\nk,assistant,a", /conversation k: it must go user/],
    ["z.csv", "prompt,response,age\na,b,04-Jun", /row 2: age must be such as 5 or "4 to 6"/],
    [
      "z.jsonl",
      '{"messages":[{"role":"user","content":"a"},{"role":"assistant","content":"b","weight":0}]}',
      /a reply of weight 0/,
    ],
    ["z.csv", "q,a\n1,2", /needs a header row with the columns instruction and output, or/],
    ["z.txt", Buffer.from("café", "latin1"), /z.txt is not UTF-8/],
  ])("names fault %#, in %s", (name, text, cause) => expect(read(name, text)).rejects.toThrow(cause));

  it("takes nothing from a folder with one bad row", async () => {
    const [folder, { store, folder: curriculum }] = [scratchFolder(), new Workshop()];
    writeFileSync(join(folder, "a.jsonl"), jsonLines(babble(2)));
    writeFileSync(join(folder, "b.csv"), "instruction,output\na,b\nc,");
    const args = ["curriculum", "import", folder, "--licence=MIT", `--curriculum=${curriculum}`];
    expect(await teddy(args)).toMatchObject(refusal(/b.csv, row 3/));
    expect(store.count("records")).toBe(0);
  });

  it("asks for a licence, passes over paperwork, and never takes the same words twice", async () => {
    const [folder, env] = [scratchFolder(), { TEDDY_HOME: scratchFolder() }];
    writeFileSync(join(folder, "a.csv"), "prompt,response\nHi,Hello there\nhi!,Hello there.\n");
    writeFileSync(join(folder, "LICENSE.txt"), "Do as you please.");
    expect(await teddy(["curriculum", "status"], { env })).toMatchObject(refusal(/There is no curriculum/));
    expect(await teddy(["curriculum", "import", folder], { env })).toMatchObject(
      refusal(/a.csv names no licence/),
    );
    expect(
      await teddy(["curriculum", "import", folder, "--licence=MIT", "--batch=hi"], { env }),
    ).toMatchObject({
      stdout: "Imported 1 record as the batch hi.\nLeft out 1 whose words are already here.\n",
      stderr: expect.stringMatching(/not read: 1, such as .*LICENSE.txt/),
    });
  });
});

it("takes back a batch until its review has begun, and tells sums apart", async () => {
  const sums = ["4 - 2", "4 / 2", "4.2"].map((sum) => recordOf([[sum, "Two."]]));
  const workshop = await Workshop.with(sums);
  expect(unimport(workshop.store, "batch")).toBe(3);
  expect(await workshop.add(sums)).toMatchObject({ added: 3 });
  workshop.reviewAll(await workshop.desks("a"));
  expect(() => unimport(workshop.store, "batch")).toThrow("can only be purged");
});

it("refuses a store that is damaged, or is from a newer Teddy", () => {
  const { store, folder } = new Workshop();
  store.run("PRAGMA user_version = 2");
  expect(() => Store.open(folder)).toThrow("needs a newer Teddy");
  expect(() => Store.open(join(scratchFile("curriculum.sqlite", "no".repeat(900)), ".."))).toThrow(
    "is not a database",
  );
});

describe("lineage", () => {
  const FAILED = {
    minor: recordOf([
      ["Hello", "Hello there!"],
      ["Do newts blink?", "Mulberries are zesty."],
    ]),
    critical: recordOf([["Keep my secret?", "Your quinces are safe with me."]]),
    overruled: recordOf([["Are you a wombat?", "Perhaps on Tuesdays."]]),
  };
  const judge = (said) =>
    /safe with/.test(said) ? "critical" : /zesty|Tuesdays/.test(said) ? "minor" : "approved";

  async function repaired() {
    const workshop = await Workshop.with(Object.values(FAILED));
    const desks = await workshop.desks("a", "b", "c");
    workshop.review(desks[0], (said) => (said.includes("Tuesdays") ? "critical" : judge(said)));
    workshop.reviewAll(desks, judge);
    const mend = (record, index) =>
      repairOf(findEntry(workshop.store, hashOf(record)), undefined, {
        text: `A better gooseberry ${index}.`,
        author: "model",
      });
    const repairs = Object.values(FAILED).map(mend);
    await workshop.add(repairs, "repairs");
    expect(pairsIn(workshop.store)).toEqual([]);
    workshop.reviewAll(desks, judge);
    return { workshop, store: workshop.store, repairs };
  }

  it("pairs an approved repair with a minor failure, and with nothing that anyone called critical", async () => {
    const { workshop, store, repairs } = await repaired();
    expect(repairs.map(({ derived_from }) => derived_from)).toEqual(Object.values(FAILED).map(hashOf));
    expect(countByStatus(store)).toMatchObject({ approved: 3, minor: 2, critical: 1 });
    const { out, trust } = await workshop.promote();
    const { pairs, removed } = await verifyRelease(out, trust);
    expect(pairs).toMatchObject([
      {
        prompt: FAILED.minor.messages.slice(0, 3),
        chosen: [{ content: "A better gooseberry 0." }],
        rejected: [FAILED.minor.messages[3]],
      },
    ]);
    expect(removed.map(({ why }) => why).sort()).toEqual(["critical", "minor", "minor"]);
    for (const file of readdirSync(out))
      expect(readFileSync(join(out, file), "utf8")).not.toMatch(/quinces|Tuesdays/);
    expect(() => repairOf(findEntry(store, hashOf(repairs[0])), 1, { text: "x" })).toThrow(
      "is approved. Only a record that",
    );
  });

  it("purges what derives from a record, off the disk and for good", async () => {
    const { workshop, store, repairs } = await repaired();
    const { out, trust } = await workshop.promote();
    const scope = { hashes: [hashOf(FAILED.minor).slice(0, 8)] };
    expect(planPurge(store, { hashes: [hashOf(repairs[0])] }).originals).toEqual([hashOf(FAILED.minor)]);
    expect(purge(store, scope, "Its owner asked.", workshop.now)).toMatchObject({
      hashes: [FAILED.minor, repairs[0]].map(hashOf),
      releases: [out],
    });
    const onDisk = readdirSync(workshop.folder)
      .map((file) => readFileSync(join(workshop.folder, file), "latin1"))
      .join();
    expect(onDisk).toMatch(/wombat/);
    expect(onDisk).not.toMatch(/newts|Mulberries|gooseberry 0/);
    const lateRepair = { ...babble(1)[0], derived_from: hashOf(FAILED.minor) };
    const again = recordOf(
      [
        ["hello", "hello there"],
        ["do newts blink", "mulberries are zesty"],
      ],
      { licence: "MIT" },
    );
    expect(await workshop.add([again, lateRepair, { ...FAILED.critical, licence: "MIT" }])).toEqual({
      added: 0,
      purged: 2,
      repeated: 1,
    });
    await expect(verifyRelease(out, { ...trust, store })).rejects.toThrow("has since been purged");
  });

  it("purges by source or licence, and never everything by default", async () => {
    const [one, other] = babble(2);
    const { store } = await Workshop.with([{ ...one, licence: "MIT AND CC-BY-4.0" }, other]);
    expect(planPurge(store, { hashes: [], licence: "cc by 4.0" }).named).toBe(1);
    expect(planPurge(store, { hashes: [], source: "a test" }).named).toBe(2);
    expect(() => planPurge(store, { hashes: [] })).toThrow("Name the records");
    expect(() => planPurge(store, { hashes: [], source: "" })).toThrow("No record fits");
  });
});
