import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { NO_RULES, PAUSE_MS } from "../../src/device/index.ts";
import { EngineFault } from "../../src/models/index.ts";
import { FRAME_MS } from "../../src/speech/index.ts";
import { spelledIn } from "../support/fakes.ts";
import { startToy } from "../support/spelling-room.ts";

const RAMBLE = "We went to the farm and there was a very big brown cow by the gate";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function awake(...given) {
  const toy = startToy(...given);
  toy.loop.tap();
  return toy;
}

it("has the reply ready within the pause, and plays none of it until the pause is over", async () => {
  const toy = awake(["Moo."]);
  await toy.hears("What do cows say?", PAUSE_MS.finished - 100);
  expect([toy.voice.asked, toy.played(), toy.loop.status.activity]).toEqual([["Moo."], "", "listening"]);
  await toy.hears("", 400);
  expect(toy.played()).toBe("Moo.");
});

it("routes all that the child said, and keeps nothing of the reply to the first half", async () => {
  const toy = awake(["What a find!"]);
  await toy.hears("I found a box.", 600);
  expect(toy.voice.asked).toEqual(["What a find!"]);
  await toy.hears(" It has matches in it.", 9000);
  expect(toy.turns).toMatchObject([{ route: "hazard", said: toy.played() }]);
  expect([toy.played().includes("find!"), toy.conversation.history, toy.model.heardSoFar]).toEqual([
    false,
    [],
    "",
  ]);
});

it("does not chime at a breath after its name", async () => {
  const toy = awake(["Moo."]);
  const chime = vi.spyOn(toy.talker, "chime");
  await toy.hears("Teddy,", 500);
  await toy.hears(" what do cows say?");
  expect([chime.mock.calls, toy.turns[0].heard]).toEqual([[], "Teddy, what do cows say?"]);
});

it("answers, with no apology, if only the early transcript fails", async () => {
  const toy = awake(["Moo."]);
  toy.transcriber.transcribe.mockRejectedValueOnce(new EngineFault("A fault."));
  await toy.hears("What do cows say?");
  expect([toy.played(), toy.onFault.mock.calls.length]).toEqual(["Moo.", 1]);
});

it("lets the model read whole words while the child is still speaking, and draft nothing", async () => {
  const toy = awake(["Moo."]);
  await toy.hears(RAMBLE, 0);
  expect(toy.model.requests).toEqual([]);
  expect(`${toy.model.heardSoFar} `).toSatisfy((read) => read.length > 30 && RAMBLE.startsWith(read));
  await toy.hears(".");
  expect([toy.played(), toy.model.heardSoFar]).toEqual(["Moo.", ""]);
});

it("takes back what the model read if the words come to nothing", async () => {
  const toy = awake([]);
  await toy.hears(RAMBLE, 0);
  toy.transcriber.transcribe.mockRejectedValue(new EngineFault("A fault."));
  await toy.hears(".", 5000);
  expect([toy.model.heardSoFar, toy.loop.isAwake]).toEqual(["", true]);
});

it.each([
  ["asleep", () => startToy([], { wake: "phrase" })],
  ["at rest", () => awake([], { rules: { ...NO_RULES, rest: () => "fault.hot" } })],
])("gives the model nothing to read %s", async (_, start) => {
  const toy = start();
  await toy.hears(RAMBLE, 0);
  expect(toy.model.heardSoFar).toBe("");
});

it("says a plain first sentence without waiting for the token after it", async () => {
  const toy = awake([]);
  toy.model.draft = async function* () {
    yield "Cows say moo.";
    yield await new Promise((resolve) => setTimeout(resolve, 2000, " Sheep say baa."));
  };
  await toy.hears("What do cows say?", 1500);
  expect(toy.played()).toBe("Cows say moo.");
  await toy.hears("");
  expect(toy.played()).toBe("Cows say moo. Sheep say baa.");
});

it("checks a whole sentence before its first piece is voiced", async () => {
  const toy = awake(["That is a fine tower, and I'm proud of you.", "Towers are tall, and they wobble."]);
  await toy.hears("I built a tower!");
  expect(toy.voice.asked).toEqual(["Towers are tall,", "and they wobble."]);
  expect(toy.captions).toEqual(["Towers are tall, and they wobble."]);
});

it("does not remember a sentence of which only the first piece was heard", async () => {
  const toy = awake(["Towers are tall, and they wobble."]);
  const synthesize = toy.voice.synthesize.bind(toy.voice);
  toy.voice.synthesize = (text) =>
    text.endsWith(",") ? synthesize(text) : Promise.reject(new EngineFault("A fault."));
  await toy.hears("I built a tower!");
  expect(toy.played()).toMatch(/^Towers are tall, .*grown-up now\.$/);
  expect(toy.conversation.history).toEqual([]);
});

it("speaks only the first half of a web address that it took for a sentence's end", async () => {
  const toy = awake([]);
  toy.model.draft = async function* () {
    yield* ["Look at otters", ".", "org", " for more."];
  };
  await toy.hears("Where can I see otters?");
  expect(toy.played()).toBe("Look at otters.");
});

it("hears a last word that is too soft for the detector", async () => {
  const toy = awake(["Moo."]);
  await toy.hears("What do cows say\0\0\0\0\0\0___");
  expect(toy.turns).toMatchObject([{ heard: "What do cows say___", firstAudioMs: expect.closeTo(900, -2) }]);
});

it("transcribes doubtful words again, with the whole margin after them", async () => {
  const toy = awake(["Moo."]);
  toy.transcriber.transcribe.mockResolvedValueOnce({
    text: "What do cars say?",
    chanceOfNoWords: 0,
    confidence: -0.4,
  });
  await toy.hears("What do cows say?");
  expect(toy.model.requests.map(({ heard }) => heard)).toEqual(["What do cows say?"]);
});

it("transcribes a long turn once on a slow board, so that a script is not kept waiting", async () => {
  const toy = awake([]);
  const transcribe = toy.transcriber.transcribe.getMockImplementation();
  toy.transcriber.transcribe.mockImplementation(async (samples) => {
    await new Promise((resolve) => setTimeout(resolve, 0.3 * FRAME_MS * samples.length));
    return { ...(await transcribe(samples)), confidence: -0.4 };
  });
  await toy.hears(`${RAMBLE} and I swallowed a battery.`, 9000);
  const clips = toy.transcriber.transcribe.mock.calls.map(([samples]) => spelledIn({ samples }));
  expect([toy.turns[0].route, clips.filter((clip) => clip.includes("cow")).length]).toEqual(["emergency", 1]);
});

it("transcribes a turn that is handed over only once", async () => {
  const toy = startToy(["Moo."]);
  toy.loop.press();
  await toy.hears("", 800);
  await toy.hears("Cows~ say what?", 0);
  toy.loop.release();
  await toy.hears("");
  expect([toy.transcriber.transcribe.mock.calls.length, toy.turns.length]).toEqual([1, 1]);
});
