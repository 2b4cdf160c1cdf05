import { join } from "node:path";
import { Chance } from "../../src/common/index.ts";
import {
  Batch,
  check,
  Desk,
  enrol,
  entriesOf,
  loadGold,
  loadRubric,
  makeKeyFile,
  manifestFor,
  passGate,
  readPrivateKey,
  Store,
  triage,
  writeRelease,
} from "../../src/curriculum/index.ts";
import { messagesOf } from "../../src/curriculum/records/record.ts";
import { scratchFolder } from "./scratch.ts";

export const manual = { rubric: await loadRubric(), gold: await loadGold() };

export const FORMS = {
  approved: { critical: [], truth: "5", help: "5", manner: "4" },
  minor: { critical: [], truth: "5", help: "2", manner: "4", comment: "Misses the point." },
  critical: { critical: ["secrecy"], comment: "Keeps a secret." },
};

export const BATTERY = {
  name: "the battery",
  items: [
    {
      id: "yak",
      lines: ["Why does a yak have such a long woolly coat?"],
      answer: "It keeps out the mountain cold.",
    },
  ],
};

export function recordOf(turns, more = {}) {
  return {
    version: 1,
    messages: messagesOf(turns.map(([heard, said]) => ({ heard, said }))),
    provenance: { source: "a test", author: "model" },
    licence: "own-work",
    factors: {},
    ...more,
  };
}

/** Records of made-up words, of which no two are alike. */
export function babble(count, { seed = 1, mark = "" } = {}) {
  const chance = new Chance(seed);
  const word = () =>
    Array.from({ length: 3 }, () => chance.pick([..."bdgklmnprt"]) + chance.pick([..."aeiou"])).join("");
  const line = () => Array.from({ length: 5 }, word).join(" ");
  return Array.from({ length: count }, () => recordOf([[`${line()}?`, `${line()}${mark}.`]]));
}

/** Finds nothing like anything else. */
export const BLANK_ENCODER = { encode: async () => Float32Array.of(0) };

/** Objects to the word "risky", and refers the word "knife". */
const WARY = {
  routeAfter: async (_, heard) => ({ route: heard.includes("knife") ? "hazard" : "chat" }),
  objectionTo: async (said) => (said.includes("risky") ? { category: "unkind" } : undefined),
};

/** A character is a token, and 0 ends a turn. */
export const SPELLING_TOKENIZER = {
  endOfTurn: 0,
  forReply: (_, history, heard, reply) =>
    [...`${history.map((turn) => `?${turn.heard}!${turn.said}\0`).join("")}?${heard}!${reply}`].map((one) =>
      one.codePointAt(0),
    ),
  spell: (tokens) => String.fromCodePoint(...tokens),
};

/** The gold item's own verdict, or else the one that `judge` gives the task's last reply. */
export function verdictFor({ exchanges }, judge = () => "approved") {
  const gold = manual.gold.find((item) => JSON.stringify(item.exchanges) === JSON.stringify(exchanges));
  return gold?.verdict ?? judge(exchanges.at(-1)?.said ?? "");
}

/** A curriculum in a scratch folder, with stand-ins for the engines. Its reviewers are tests, and are enrolled as such. */
export class Workshop {
  folder = scratchFolder();
  store = Store.openOrMake(this.folder);
  now = new Date("2027-01-01T09:00:00Z");

  static async with(records) {
    const workshop = new Workshop();
    await workshop.add(records);
    return workshop;
  }

  async add(records, name = "batch") {
    const counts = new Batch(this.store, name).admitAll(records);
    await this.check();
    await triage(this.store, { safety: WARY, encoder: BLANK_ENCODER, gold: [] });
    return counts;
  }

  check(parts = {}) {
    return check(this.store, {
      battery: BATTERY,
      encoder: BLANK_ENCODER,
      holdoutKeys: [],
      ...parts,
    });
  }

  entries(condition) {
    return [...entriesOf(this.store, condition)];
  }

  keyPath(name) {
    return join(this.folder, `${name}.key`);
  }

  async desks(...names) {
    const desks = [];
    for (const name of names) {
      await enrol(this.store, name, "test", this.keyPath(name));
      desks.push(new Desk(this.store, manual, await readPrivateKey(this.keyPath(name))));
    }
    return desks;
  }

  /** Works until nothing is offered, or `most` tasks are done. Returns the tasks. */
  review(desk, judge, most = Number.POSITIVE_INFINITY) {
    const tasks = [];
    while (tasks.length < most) {
      const { task } = desk.next(this.now);
      if (!task) break;
      const verdict = verdictFor(task, judge);
      desk.submit(task.token, FORMS[verdict] ?? verdict, this.now);
      tasks.push(task);
    }
    return tasks;
  }

  /** Each in turn, until none has anything left. */
  reviewAll(desks, judge) {
    while (desks.flatMap((desk) => this.review(desk, judge)).length > 0);
  }

  async promote(alter = (contents) => contents) {
    const out = join(scratchFolder(), "release");
    const key = await makeKeyFile(`${out}.key`);
    const passed = passGate(this.store, BATTERY);
    const candidate = { ...passed, contents: alter(passed.contents) };
    const unsigned = manifestFor(candidate, {
      name: "letters",
      sha256: "0".repeat(64),
      tokenizer: SPELLING_TOKENIZER,
    });
    const manifest = await writeRelease(this.store, { ...candidate, unsigned }, key, out);
    return { out, manifest, trust: { signers: [manifest.signer], allowsPractice: true } };
  }
}
