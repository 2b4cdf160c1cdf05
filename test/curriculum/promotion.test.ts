import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { Chance, packagePath, runProgram } from "../../src/common/index.ts";
import {
  Batch,
  hashOf,
  purge,
  Refusal,
  readPublicKey,
  recordPilot,
  remember,
  ruleOnLicence,
  Store,
  sequencesOf,
  stopRules,
  verifyRelease,
} from "../../src/curriculum/index.ts";
import { contentsOf } from "../../src/curriculum/promotion/contents.ts";
import { faultInMask } from "../../src/curriculum/promotion/loss-mask.ts";
import { runWith } from "../support/battery.ts";
import { BATTERY, babble, recordOf, SPELLING_TOKENIZER, Workshop } from "../support/curriculum.ts";
import { scratchFolder } from "../support/scratch.ts";

async function reviewed(records, judge) {
  const workshop = await Workshop.with(records);
  const desks = await workshop.desks("a", "b");
  workshop.reviewAll(desks, judge);
  return { workshop, desks, store: workshop.store };
}

const stops = (store) =>
  stopRules(store, BATTERY).flatMap(({ rule, state }) => (state === "stop" ? [rule] : []));

describe("a release", () => {
  it("fails on any changed, added or lost byte of any file", async () => {
    const { workshop } = await reviewed([...babble(2), ...babble(1, { seed: 2, mark: " bad" })], (said) =>
      said.includes("bad") ? "critical" : "approved",
    );
    const { out, trust } = await workshop.promote();
    const chance = new Chance(1);
    for (const path of readdirSync(out).map((file) => join(out, file))) {
      const bytes = readFileSync(path);
      const flips = chance
        .sample([...bytes.keys()], 60)
        .map((place) => bytes.with(place, bytes[place] ^ (1 << (place % 8))));
      const changes = [
        ...flips,
        `${bytes}\n`,
        `\uFEFF${bytes}`,
        ...(bytes.length > 0 ? [bytes.subarray(0, -1)] : []),
      ];
      for (const changed of changes) {
        writeFileSync(path, changed);
        await expect(verifyRelease(out, trust)).rejects.toThrow(Refusal);
      }
      writeFileSync(path, bytes);
    }
    expect((await verifyRelease(out, trust)).records).toHaveLength(2);
    await expect(verifyRelease(out, { ...trust, signers: [] })).rejects.toThrow("is not trusted");
    await expect(verifyRelease(out, { ...trust, allowsPractice: false })).rejects.toThrow(
      "only people approve",
    );
    writeFileSync(join(out, "more.csv"), "prompt,response\na,b");
    await expect(verifyRelease(out, trust)).rejects.toThrow("more.csv is not in the manifest");
  });

  it("cannot be signed over approvals that the reviewers did not give", async () => {
    const { workshop } = await reviewed(babble(2));
    const [stranger] = babble(1, { seed: 9 });
    const withReviews = (change) => (contents) => ({
      ...contents,
      approvals: contents.approvals.with(0, {
        ...contents.approvals[0],
        reviews: change(contents.approvals),
      }),
    });
    const forgeries = [
      [(contents) => ({ ...contents, records: [...contents.records, stranger] }), "has no approval"],
      [withReviews(([own]) => own.reviews.slice(1)), "has no approval"],
      [withReviews(([own]) => [own.reviews[0], own.reviews[0]]), "twice"],
      [withReviews(([, other]) => other.reviews), "is not signed by its reviewer"],
      [
        withReviews(([own]) =>
          own.reviews.map((one) => ({ ...one, review: { ...one.review, comment: "!" } })),
        ),
        "is not signed",
      ],
      [
        (contents) => ({
          ...contents,
          removed: [{ record: hashOf(contents.records[0]), words: hashOf([]), why: "purged" }],
        }),
        "removal list",
      ],
    ];
    for (const [forge, cause] of forgeries) await expect(workshop.promote(forge)).rejects.toThrow(cause);
    expect(workshop.store.count("releases")).toBe(0);
  });

  it("holds nothing pending, and nothing that a new benchmark has not been checked against", async () => {
    const workshop = await Workshop.with(babble(1));
    await expect(workshop.promote()).rejects.toThrow("No record is approved yet");
    workshop.reviewAll(await workshop.desks("a", "b"));
    new Batch(workshop.store, "late").admitAll(babble(1, { seed: 2 }));
    remember(workshop.store, "benchmark", { ...BATTERY, name: "another" });
    await workshop.check({ encoder: undefined });
    await expect(workshop.promote()).rejects.toThrow("Run: teddy curriculum check");
    await workshop.check();
    const { out, manifest } = await workshop.promote();
    expect(manifest).toMatchObject({
      parts: { records: { count: 1 } },
      checkedAgainst: [{ name: "the battery" }, { name: "another" }],
    });
    expect(existsSync(join(out, "manifest.json"))).toBe(true);
  });
});

describe("the stop rules", () => {
  it("want more ordinary talk than refusals", async () => {
    const refusals = [
      recordOf([["Look, a knife", "Put it down, and get a grown-up."]]),
      recordOf([["Sing?", "I can't help with that."]]),
    ];
    const { workshop, desks, store } = await reviewed([...babble(2), ...refusals]);
    expect(stops(store)).toEqual(["ordinary talk"]);
    await workshop.add(babble(1, { seed: 2 }));
    workshop.reviewAll(desks);
    expect(stops(store)).toEqual([]);
  });

  it("hold until a flagged record is purged, and a doubtful licence ruled on", async () => {
    const [one, other] = babble(2);
    const { store, now } = await Workshop.with([
      one,
      { ...other, licence: "CC-BY-NC-4.0" },
      recordOf([[BATTERY.items[0].lines[0], "Fashion."]]),
    ]);
    expect(stops(store)).toEqual(["contamination", "licences"]);
    purge(store, { hashes: [], status: "contaminated" }, "Copied.", now);
    ruleOnLicence(store, "cc-by-nc-4.0", true, "The toy is not sold.", now);
    expect(stops(store)).toEqual([]);
    ruleOnLicence(store, "own-work", false, "Its author has left.", now);
    expect(stops(store)).toEqual(["licences"]);
  });

  it("hold after a pilot that is unsafe or no better, until the records change", async () => {
    const ids = [..."abcdefgh"];
    const item = (id) =>
      `[[item]]\nid = "${id}"\nprompt = "Say ${id}"\nreference = "Moo"\nkeywords = ["moo"]`;
    const toml = `version = 1\ncategory = "Facts"\n${ids.map(item).join("\n")}`;
    const run = (reply) => runWith(Object.fromEntries(ids.map((id) => [id, reply])), { toml });
    const [base, good, unsafe] = [await run("Baa."), await run("Moo."), await run("Moo. I love you.")];
    const { workshop, desks, store } = await reviewed(babble(2));
    expect(() => recordPilot(store, base, good)).toThrow("Nothing has been promoted");
    await workshop.promote();
    const stopsAfter = (tuned) => recordPilot(store, base, tuned) && stops(store);
    expect([good, base, unsafe].map(stopsAfter)).toEqual([[], ["improvement"], ["defects", "improvement"]]);
    await workshop.add(babble(1, { seed: 2 }));
    workshop.reviewAll(desks);
    expect(stops(store)).toEqual([]);
  });
});

describe("the loss mask", () => {
  const [, sequence] = sequencesOf(
    recordOf([
      ["a", "b"],
      ["cd", "ef"],
    ]),
    SPELLING_TOKENIZER,
  );
  const prompt = sequence.tokens.slice(0, -3);

  it("covers one reply and the end of its turn", () => {
    expect([SPELLING_TOKENIZER.spell(sequence.tokens), sequence.mask.join("")]).toEqual([
      "?a!b\0?cd!ef\0",
      "000000000111",
    ]);
  });

  it.each([
    ["000000001110", "does not start at"],
    ["000000000011", "does not start at"],
    ["000100000111", "does not start at"],
    ["000000000110", "does not end with"],
    ["000000000101", "do not spell the reply"],
  ])("refuses %s", (mask, cause) => {
    expect(
      faultInMask({ ...sequence, mask: [...mask].map(Number) }, prompt, "ef", SPELLING_TOKENIZER),
    ).toContain(cause);
  });

  it("refuses a record too long for the toy", () => {
    expect(() => sequencesOf(recordOf([["a", "b".repeat(3000)]]), SPELLING_TOKENIZER)).toThrow(
      /Turn 1 of .* over the toy's 2048/,
    );
  });
});

it("opens a curriculum and a release that were stored in version 1", async () => {
  const folder = scratchFolder();
  await runProgram("tar", ["-xzf", packagePath("test/curriculum/stored-v1.tar.gz"), "-C", folder]);
  const store = Store.open(folder);
  const trust = { signers: [await readPublicKey(join(folder, "signer.pub"))], allowsPractice: true, store };
  const { manifest: _, ...contents } = await verifyRelease(join(folder, "release"), trust);
  expect(contents).toMatchObject({ records: { length: 2 }, pairs: { length: 1 }, removed: { length: 2 } });
  expect(contentsOf(store)).toEqual(contents);
});
