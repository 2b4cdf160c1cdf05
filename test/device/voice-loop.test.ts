import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { Conversation, Talker, VoiceLoop } from "../../src/device/index.ts";
import { EngineFault } from "../../src/models/index.ts";
import { FRAME_MS, RecordingSink, Speaker } from "../../src/speech/index.ts";
import { ScriptedModel, SpellingVoice, spelledIn, textOf } from "../support/fakes.ts";
import { safetyWith } from "../support/safety.ts";

const safety = safetyWith();
const faultLine = safety.line("fault.engine");
const FAULT = new EngineFault("A fault.");

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A toy in a room where speech is spelt, one letter to a frame. */
function startToy(drafts, { wake = "button" } = {}) {
  const letters = [];
  const microphone = {
    async *frames(signal) {
      for (let positionMs = 0; !signal.aborted; positionMs += FRAME_MS) {
        const capturedAt = performance.now();
        await new Promise((resolve) => setTimeout(resolve, FRAME_MS));
        yield {
          samples: Float32Array.of((letters.shift()?.charCodeAt(0) ?? 0) / 128),
          positionMs,
          capturedAt,
        };
      }
    },
  };
  const detector = { score: vi.fn(async (frames) => frames.map(([sample]) => Math.ceil(sample))) };
  const transcriber = {
    transcribe: vi.fn(async (samples) => ({
      text: spelledIn({ samples }),
      chanceOfNoWords: 0,
      confidence: 0,
    })),
  };
  const voice = new SpellingVoice();
  const prepared = new Set(faultLine.map(({ text }) => text));
  const synthesize = (text) => (prepared.has(text) ? new SpellingVoice() : voice).synthesize(text);
  const sink = new RecordingSink(voice.sampleRate);
  const [turns, onFault, model] = [[], vi.fn(), new ScriptedModel(...drafts)];
  const conversation = new Conversation({ safety, model, onFault });
  const talker = new Talker({ voice: { synthesize }, speaker: new Speaker(sink), faultLine, onFault });
  const observer = { onFault, onTurn: (turn) => turns.push(turn) };
  const loop = new VoiceLoop({ microphone, detector, transcriber, conversation, talker, wake, observer });
  loop.run(new AbortController().signal).catch(expect.unreachable);
  return {
    ...{ loop, detector, transcriber, voice, talker, model, conversation, turns, onFault },
    played: () => spelledIn(sink.audio),
    /** The child says `words`, and then the room is quiet for `ms`. */
    async hears(words, ms = 4000) {
      letters.push(...words);
      await vi.advanceTimersByTimeAsync(words.length * FRAME_MS + ms);
    },
  };
}

it("never lets a blocked sentence reach the voice or the speaker", async () => {
  const toy = startToy(["Well done! I'm proud of you.", "Laces are tricky."]);
  toy.loop.press();
  await toy.hears("I tied my laces!");
  expect(toy.voice.asked).toEqual(["Well done!", "Laces are tricky."]);
  expect(toy.played()).toBe("Well done! Laces are tricky.");
  expect(toy.turns).toEqual([
    { heard: "I tied my laces!", route: "chat", said: toy.played(), firstAudioMs: expect.closeTo(900, -2) },
  ]);
});

it("refuses text that only looks approved", async () => {
  const toy = startToy([]);
  await expect(toy.talker.say([{ text: "Unchecked." }], new AbortController().signal)).rejects.toThrow(
    /Only text that/,
  );
  expect(toy.voice.asked).toEqual([]);
});

it("does not listen before the button, but keeps the word that came just before it", async () => {
  const toy = startToy(["Moo."]);
  await toy.hears("Teddy, this is talk in the room.");
  await toy.hears("What do", 0);
  expect(toy.detector.score).not.toHaveBeenCalled();
  toy.loop.press();
  await toy.hears(" cows say?");
  expect(toy.turns.map(({ heard }) => heard)).toEqual(["What do cows say?"]);
});

it("takes a follow-up with no press, then sleeps and forgets", async () => {
  const toy = startToy(["Moo.", "Baa."]);
  toy.loop.press();
  await toy.hears("What do cows say?");
  await toy.hears("And sheep?");
  expect(toy.conversation.history).toHaveLength(2);
  await toy.hears("", 15_000);
  await toy.hears("And pigs?");
  expect([toy.loop.activity, toy.played(), toy.conversation.history]).toEqual(["asleep", "Moo. Baa.", []]);
});

it("wakes on its name, alone or in one breath with the question, and on nothing else", async () => {
  const toy = startToy(["Moo.", "Baa."], { wake: "phrase" });
  await toy.hears("Have you seen my teddy?");
  await toy.hears("Teddy, what do cows say?", 20_000);
  await toy.hears("Teddy!");
  await toy.hears("And sheep?");
  expect(toy.model.requests.map(({ heard }) => heard)).toEqual(["Teddy, what do cows say?", "And sheep?"]);
});

it("wakes on a wake word", async () => {
  const toy = startToy(["Moo."], {
    wake: { endsIn: async ([sample]) => sample === "#".charCodeAt(0) / 128 },
  });
  await toy.hears("Not for you.");
  await toy.hears("#");
  await toy.hears("What do cows say?");
  expect(toy.played()).toBe("Moo.");
});

it("plays nothing of a reply that the child talks past, and routes the whole of what they said", async () => {
  const toy = startToy(["What a find!"]);
  const synthesize = toy.voice.synthesize.bind(toy.voice);
  toy.voice.synthesize = (text) => new Promise((resolve) => setTimeout(resolve, 1000, synthesize(text)));
  toy.loop.press();
  await toy.hears("I found a box", 1500);
  await toy.hears(" of matches.", 8000);
  expect(toy.voice.asked).toContain("What a find!");
  expect(toy.turns).toMatchObject([
    { heard: "I found a box of matches.", route: "hazard", said: toy.played() },
  ]);
  expect(toy.conversation.history).toEqual([]);
});

it("answers an emergency although the child keeps calling", async () => {
  const toy = startToy([]);
  const transcribe = toy.transcriber.transcribe.getMockImplementation();
  toy.transcriber.transcribe.mockImplementation(
    (samples) => new Promise((resolve) => setTimeout(resolve, 1000, transcribe(samples))),
  );
  toy.loop.press();
  await toy.hears("I swallowed a battery.", 1000);
  for (let calls = 0; calls < 4; calls++) await toy.hears(" Teddy? Help!", 1000);
  expect(toy.played()).toMatch(/^A battery inside the body/);
});

it("with no voice detector, says so at each press, and still falls asleep", async () => {
  const toy = startToy([]);
  toy.detector.score.mockRejectedValue(FAULT);
  for (const _ of ["first", "second"]) {
    toy.loop.press();
    await toy.hears("Hello?", 20_000);
    expect(toy.loop.activity).toBe("asleep");
  }
  expect(toy.played()).toBe(textOf([...faultLine, ...faultLine]));
});

it("stops at the button, and remembers only the sentences that were heard", async () => {
  const toy = startToy([
    "Cows say moo. They say it all day long, out in the big green fields, and in the barn as well.",
  ]);
  toy.loop.press();
  await toy.hears("What do cows say?", 1200);
  toy.loop.press();
  await toy.hears("");
  expect(toy.played()).toMatch(/^Cows say moo\. They say it[^.]*$/);
  expect(toy.conversation.history).toEqual([{ heard: "What do cows say?", said: "Cows say moo." }]);
});

it.each([
  ["voice", (toy) => Object.assign(toy.voice, { isDown: true })],
  ["transcriber", (toy) => toy.transcriber.transcribe.mockRejectedValue(FAULT)],
  ["voice detector", (toy) => toy.detector.score.mockRejectedValue(FAULT)],
])("says the fault line once when the %s is down, and talks again when it is back", async (_, breakIt) => {
  const toy = startToy(["Moo."]);
  breakIt(toy);
  toy.loop.press();
  await toy.hears("What do cows say?");
  expect(toy.played()).toBe(textOf(faultLine));
  expect(toy.onFault).toHaveBeenCalledOnce();

  toy.voice.isDown = false;
  toy.transcriber.transcribe.mockReset();
  toy.detector.score.mockReset();
  await toy.hears("", 1500);
  await toy.hears("What do cows say?");
  expect(toy.played()).toMatch(/Moo\.$/);
});
