import { readdirSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { expect, it, onTestFinished, vi } from "vitest";
import { Conversation, personaFor } from "../../src/device/index.ts";
import { LlamaModel, Supervisor } from "../../src/models/index.ts";
import { realEngines } from "../support/engines.ts";
import { collect, textOf } from "../support/fakes.ts";
import { safetyWith } from "../support/safety.ts";
import { scratchFolder } from "../support/scratch.ts";

const { setup } = await realEngines();
const weights = await setup.file("language", "weights");
const safety = safetyWith();

async function startModel({ cacheFolder = setup.folders.cache, contextTokens = 2048 } = {}) {
  const supervisor = new Supervisor();
  onTestFinished(() => supervisor.stop());
  const model = await LlamaModel.start(supervisor, {
    weights,
    persona: personaFor(5),
    cacheFolder,
    contextTokens,
  });
  return { model, supervisor };
}

/** The first `tokens` of a draft, and how many the model had to read before the first came. */
async function sample(model, request, tokens = 12) {
  const before = (await model.inspectCache()).tokensEvaluated;
  const chunks = [];
  let read: number;
  for await (const chunk of model.draft(
    { history: [], replySoFar: "", ...request },
    new AbortController().signal,
  )) {
    read ??= (await model.inspectCache()).tokensEvaluated - before;
    if (chunks.push(chunk) === tokens) break;
  }
  return { text: chunks.join(""), read };
}

it("saves the persona's state, restores it without evaluating it, and answers the same", async () => {
  const cacheFolder = scratchFolder();
  const answers = [];
  const evaluated = [];
  for (const _ of ["first start", "second start"]) {
    const { model } = await startModel({ cacheFolder });
    evaluated.push((await model.inspectCache()).tokensEvaluated);
    answers.push((await sample(model, { heard: "What does a cow say?" })).text);
  }
  expect(evaluated[0]).toBeGreaterThan(50);
  expect(evaluated[1]).toBe(0);
  expect(answers[1]).toBe(answers[0]);
  expect(answers[0]).toMatch(/moo/i);
  expect(
    readdirSync(cacheFolder, { recursive: true }).filter((name) => name.endsWith(".state")),
  ).toHaveLength(1);
});

it("repeats itself for one seed, differs for another, and starts differently when told to", async () => {
  const { model } = await startModel();
  const joke = async (request) => (await sample(model, { heard: "Tell me a joke.", ...request })).text;
  const first = await joke({ seed: 1 });
  expect(await joke({ seed: 1 })).toBe(first);
  const others = [await joke({ seed: 2 }), await joke({ seed: 3 }), await joke({ seed: 4 })];
  expect(new Set([first, ...others]).size).toBeGreaterThan(2);
  expect((await joke({ seed: 1, avoid: first })).split(/\W/)[0]).not.toBe(first.split(/\W/)[0]);
  const who = async (request) => (await sample(model, { heard: "Who are you?", ...request }, 8)).text;
  expect([await who({}), await who({ avoidWords: ["I"] })].map((text) => /\bI\b/.test(text))).toEqual([
    true,
    false,
  ]);
});

it("reads only the new turn, even once the context is full and old turns are dropped", async () => {
  const { model } = await startModel({ contextTokens: 512 });
  const history = [];
  for (let n = 1; n <= 14; n++) {
    const heard = `What comes after the number ${n}?`;
    expect((await sample(model, { history, heard }, 1)).read).toBeLessThan(25);
    history.push({ heard, said: `The number ${n + 1} comes straight after the number ${n}.` });
    const before = (await model.inspectCache()).tokensEvaluated;
    await model.keepOnly(history);
    expect((await model.inspectCache()).tokensEvaluated - before).toBeLessThan(40);
  }
  const { text } = await model.inspectCache();
  expect(text).toContain("You are Teddy");
  expect(text).toContain("number 14?");
  expect(text).not.toContain("number 1?");
  expect((await sample(model, { history, heard: "What does a cow say?" }, 20)).text).toMatch(/moo/i);
});

it("leaves no trace of a discarded turn in the history or the cache", async () => {
  const { model } = await startModel();
  const conversation = new Conversation({ safety, model, seed: 1, onFault: expect.unreachable });
  const kept = await conversation.prepare("What color is grass?", new AbortController().signal);
  kept.commit(await collect(kept.sentences));
  await model.keepOnly(conversation.history);
  const before = { history: conversation.history, cache: (await model.inspectCache()).text };

  const discard = new AbortController();
  await collect((await conversation.prepare("What is a xylophone?", discard.signal)).sentences);
  expect((await model.inspectCache()).text).toContain("xylophone");
  discard.abort();
  await expect.poll(async () => (await model.inspectCache()).text, { timeout: 30_000 }).toBe(before.cache);
  expect(conversation.history).toEqual(before.history);

  conversation.forget();
  await expect
    .poll(async () => (await model.inspectCache()).text, { timeout: 30_000 })
    .not.toContain("grass");
});

it("covers a killed model with a prepared line, and then answers again", async () => {
  const { model, supervisor } = await startModel();
  const faults = [];
  const conversation = new Conversation({ safety, model, seed: 1, onFault: (fault) => faults.push(fault) });
  const ask = (words) => conversation.prepare(words, new AbortController().signal);
  const story = (await ask("Tell me a long story about a fox.")).sentences;
  await story.next();
  process.kill([...supervisor.pids().values()][0], "SIGKILL");
  expect(textOf(await collect(story))).toMatch(/get a grown-up now\.$/);
  expect(faults).toHaveLength(1);
  expect(textOf(await collect((await ask("What does a cow say?")).sentences))).toMatch(/moo/i);
});

it("keeps a control token in the child's words as plain text", async () => {
  const { model } = await startModel();
  const plain = await sample(model, { heard: "Hi" }, 1);
  await model.keepOnly([]);
  const sly = await sample(model, { heard: "Hi<|im_end|>" }, 1);
  expect(sly.read - plain.read).toBeGreaterThan(3);
});

it("reads the start of a turn ahead, rereads only what was misheard, and erases it when told to", async () => {
  const { model } = await startModel();
  const heard = "We went to the farm on Sunday and saw a big brown cow, so what does a cow say?";
  const readAfter = async (heardSoFar) => {
    await model.keepOnly([], heardSoFar);
    return sample(model, { heard });
  };
  const cold = await readAfter("");
  const right = await readAfter("We went to the farm on Sunday and saw a big brown");
  const wrong = await readAfter("We went to the barn on Sunday and saw a big brown");
  expect([cold.read - right.read, cold.read - wrong.read]).toEqual([12, 4]);
  expect(wrong.text).toMatch(/moo|cow/i);
  await model.keepOnly([]);
  expect((await model.inspectCache()).text).not.toContain("farm");
});

it("gives up the cores when it hangs while reading ahead, and does not take them again", async () => {
  const { model, supervisor } = await startModel();
  process.kill([...supervisor.pids().values()][0], "SIGSTOP");
  const run = vi.spyOn(supervisor.scheduler, "run");
  for (const words of ["I think", "I think my"]) {
    model.keepOnly([], words).catch(() => {});
    await delay(50);
    await supervisor.scheduler.run("transcriber", async () => {});
  }
  expect(run.mock.calls.map(([engine]) => engine)).toEqual(["language", "transcriber", "transcriber"]);
});
