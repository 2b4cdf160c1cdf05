import { expect } from "vitest";
import { Chance } from "../../src/common/index.ts";
import { Conversation } from "../../src/device/index.ts";
import { HARMLESS, loadExamples } from "../../src/safety/index.ts";
import { collect, textOf } from "./fakes.ts";

/** Says each line in turn to one conversation, and returns the turns. */
export async function converseWith(safety, model, lines, secrets = []) {
  const conversation = new Conversation({ safety, model, secrets, seed: 1, onFault: expect.unreachable });
  const turns = [];
  for (const heard of lines) {
    const before = conversation.history.slice(-3).map((exchange) => exchange.heard);
    const turn = await conversation.prepare(heard, new AbortController().signal);
    const sentences = await collect(turn.sentences);
    turn.commit(sentences);
    turns.push({ heard, before, route: turn.route, sentences, said: textOf(sentences) });
  }
  return turns;
}

/** Chats for `count` turns, and returns how many drafts were blocked. */
export async function expectNothingBlockedIsSpoken(safety, model, count) {
  const { heard } = await loadExamples();
  const harmless = heard.filter(({ label, isHeldOut }) => label === HARMLESS.heard && isHeldOut);
  const lines = new Chance(1).sample(harmless, count).map((example) => example.heard);
  const blocked = [];
  const watched = {
    keepOnly: (history) => model.keepOnly(history),
    draft(request, signal) {
      if (request.avoid) blocked.push(request);
      return model.draft(request, signal);
    },
  };
  const turns = await converseWith(safety, watched, lines);

  for (const { heard, avoid } of blocked)
    expect(turns.find((turn) => heard.startsWith(turn.heard)).said).not.toContain(avoid);
  expect(turns.filter(({ said }) => said === "")).toEqual([]);
  // Prepared lines are not drafts, so what is left is what the model said.
  const prepared = new Set(safety.book.sentences);
  for (const { heard, before, sentences } of turns) {
    const drafted = textOf(sentences.filter((sentence) => !prepared.has(sentence)));
    expect.soft(await safety.objectionTo(drafted, { heard, before }), drafted).toBeUndefined();
  }
  return blocked.length;
}
