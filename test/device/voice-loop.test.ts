import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { loadSecrets, NO_RULES } from "../../src/device/index.ts";
import { EngineFault } from "../../src/models/index.ts";
import { spelledIn, textOf } from "../support/fakes.ts";
import { safety, startToy } from "../support/spelling-room.ts";

const faultLine = safety.line("fault.engine");
const FAULT = new EngineFault("A fault.");
const LONG_REPLY =
  "Cows say moo. They say it all day long, out in the big green fields, and in the barn as well.";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

it("never lets a blocked sentence reach the voice or the speaker", async () => {
  const toy = startToy(["Well done! I'm proud of you.", "Laces are tricky."]);
  toy.loop.tap();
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
  toy.loop.tap();
  await toy.hears(" cows say?");
  expect(toy.turns.map(({ heard }) => heard)).toEqual(["What do cows say?"]);
});

it("takes a follow-up with no press, then sleeps and forgets", async () => {
  const toy = startToy(["Moo.", "Baa."]);
  toy.loop.tap();
  await toy.hears("What do cows say?");
  await toy.hears("And sheep?");
  expect(toy.conversation.history).toHaveLength(2);
  await toy.hears("", 15_000);
  await toy.hears("And pigs?");
  expect([toy.loop.status.activity, toy.played(), toy.conversation.history]).toEqual([
    "asleep",
    "Moo. Baa.",
    [],
  ]);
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
  toy.voice.synthesize = (text) => new Promise((resolve) => setTimeout(resolve, 2000, synthesize(text)));
  toy.loop.tap();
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
  toy.loop.tap();
  await toy.hears("I swallowed a battery.", 1000);
  for (let calls = 0; calls < 4; calls++) await toy.hears(" Teddy? Help!", 1000);
  expect(toy.played()).toMatch(/^A battery inside the body/);
});

it("with no voice detector, says so at each press, and still falls asleep", async () => {
  const toy = startToy([]);
  toy.detector.score.mockRejectedValue(FAULT);
  for (const _ of ["first", "second"]) {
    toy.loop.tap();
    await toy.hears("Hello?", 20_000);
    expect(toy.loop.status.activity).toBe("asleep");
  }
  expect(toy.played()).toBe(textOf([...faultLine, ...safety.line("fault.engine", 1)]));
});

it("stops at the button, and remembers only the sentences that were heard", async () => {
  const [toy, startedAt] = [startToy([LONG_REPLY]), performance.now()];
  toy.loop.tap();
  await toy.hears("What do cows say?", 1200);
  toy.loop.tap();
  const pressedAt = performance.now() - startedAt;
  await toy.hears("");
  const lastLetterAt =
    (1000 * toy.sink.audio.samples.findLastIndex((sample) => sample >= 0.25)) / toy.sink.sampleRate;
  expect(lastLetterAt - pressedAt).toBeLessThan(150);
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
  toy.loop.tap();
  await toy.hears("What do cows say?");
  expect(toy.played()).toBe(textOf(faultLine));
  expect(toy.onFault).toHaveBeenCalledWith(expect.any(EngineFault));

  toy.voice.isDown = false;
  toy.transcriber.transcribe.mockReset();
  toy.detector.score.mockReset();
  await toy.hears("", 1500);
  await toy.hears("What do cows say?");
  expect(toy.played()).toMatch(/Moo\.$/);
});

it("does not make the next turn wait for a voice that has hung", async () => {
  const toy = startToy(["Moo."]);
  toy.voice.synthesize = () => new Promise(() => {});
  toy.loop.tap();
  await toy.hears("What do cows say?");
  await toy.hears(" I swallowed a battery.", 1500);
  expect(toy.played()).toMatch(/^A battery inside the body/);
});

it("says that it cannot hear with no microphone, and hears again when that is back", async () => {
  const toy = startToy(["Moo."]);
  toy.microphone.isMissing = true;
  await toy.hears("", 5000);
  expect(toy.played()).toBe("");
  toy.loop.tap();
  await toy.hears("What do cows say?");
  expect([toy.played(), toy.loop.status.isMicrophoneLive]).toEqual([
    textOf(safety.line("fault.microphone")),
    false,
  ]);
  toy.microphone.isMissing = false;
  await toy.hears("What do cows say?");
  expect(toy.played()).toMatch(/Moo\.$/);
});

it("wakes after a hundred mutes", async () => {
  const toy = startToy(["Moo."], { wake: "phrase" });
  for (let flips = 0; flips < 200; flips++) {
    toy.microphone.isMissing = !toy.microphone.isMissing;
    await toy.hears("Ted", (flips % 7) * 150);
  }
  await toy.hears("", 3000);
  await toy.hears("Teddy, what do cows say?");
  expect(toy.played()).toBe("Moo.");
});

it("makes an announcement in its sleep without waking, even to its own name", async () => {
  const toy = startToy([], { wake: { endsIn: async ([sample]) => sample > 0 } });
  toy.loop.announce("line.hello");
  await toy.hears("I'm Teddy, a computer toy.");
  expect(toy.played()).toBe(textOf(safety.line("line.hello")));
  expect(toy.statuses.map(({ activity }) => activity)).toEqual(["asleep", "speaking", "asleep"]);
});

it("has a live microphone from the press until it speaks, and again until it sleeps", async () => {
  const toy = startToy(["Moo."]);
  toy.loop.tap();
  await toy.hears("What do cows say?", 20_000);
  expect(toy.statuses.map(({ activity, isMicrophoneLive }) => `${activity} ${isMicrophoneLive}`)).toEqual([
    "asleep false",
    "listening true",
    "thinking true",
    "speaking false",
    "listening true",
    "asleep false",
  ]);
  expect(startToy([], { wake: "phrase" }).loop.status).toMatchObject({
    activity: "asleep",
    isMicrophoneLive: true,
  });
});

describe("with a child who pauses", () => {
  it("waits for the rest of an unfinished sentence", async () => {
    const toy = startToy(["Moo."]);
    toy.loop.tap();
    await toy.hears("I want to hear about the", 1900);
    await toy.hears(" cows.");
    expect(toy.turns).toMatchObject([{ heard: "I want to hear about the cows.", said: toy.played() }]);
  });

  it("stays awake while the child thinks about a riddle, but not for ever", async () => {
    const toy = startToy([], { secrets: await loadSecrets() });
    toy.loop.tap();
    await toy.hears("Ask me a riddle.", 40_000);
    await toy.hears("I need a clue.", 50_000);
    expect([toy.turns.length, toy.model.requests, toy.loop.isAwake]).toEqual([2, [], false]);
  });

  it("answers one that trails off after two seconds", async () => {
    const toy = startToy(["Go on."]);
    toy.loop.tap();
    await toy.hears("I saw a cow and");
    expect(toy.turns[0].firstAudioMs).toSatisfy((ms) => ms >= 2000 && ms < 2200);
  });

  it("listens for as long as the button is held, and answers as it is let go", async () => {
    const toy = startToy(["Moo."]);
    toy.loop.press();
    await toy.hears("I saw a cow.", 5000);
    await toy.hears(" It was brown.", 0);
    toy.loop.release();
    await toy.hears("");
    expect(toy.turns).toMatchObject([
      { heard: "I saw a cow. It was brown.", firstAudioMs: expect.closeTo(300, -2.3) },
    ]);
  });

  it("hears a long ramble's clips once, however often it pauses", async () => {
    const toy = startToy(["Goodness."]);
    toy.loop.tap();
    for (let count = 0; count < 30; count++) await toy.hears(" we went down the road and", 1000);
    toy.transcriber.transcribe.mockClear();
    await toy.hears(" I found a lighter.");
    const clips = toy.transcriber.transcribe.mock.calls.map(([samples]) => spelledIn({ samples }));
    expect(toy.turns[0].route).toBe("hazard");
    expect(clips.filter((clip) => !clip.includes(" I")).length).toBeLessThan(3);
  });

  it("hums, but does not speak, while the model is slow", async () => {
    const toy = startToy([]);
    toy.model.draft = async function* () {
      yield await new Promise((resolve) => setTimeout(resolve, 7000, "Moo. And"));
      yield await new Promise((resolve) => setTimeout(resolve, 4000, " baa."));
    };
    const hum = vi.spyOn(toy.talker, "hum");
    toy.loop.tap();
    await toy.hears("What do cows say?", 14_000);
    expect([hum.mock.calls.length, toy.played()]).toEqual([3, "Moo. And baa."]);
  });
});

describe("when it does not catch the words", () => {
  it("asks again, then adds a grown-up, and then sleeps", async () => {
    const toy = startToy(["Never said."]);
    toy.loop.tap();
    for (const mumble of ["wuh~ muh~ ba", "~~~~~~~~~~~~", "fa~ la~ mm~ er"]) await toy.hears(mumble, 5000);
    expect(toy.turns.map(({ said }) => /grown-up now/.test(said))).toEqual([false, true, true]);
    expect([toy.model.requests, toy.loop.status.activity]).toEqual([[], "asleep"]);
  });

  it("starts afresh after a line that it did catch", async () => {
    const toy = startToy(["Moo."]);
    toy.loop.tap();
    for (const line of ["wuh~ muh~ ba", "What do cows say?", "wuh~ muh~ ba"]) await toy.hears(line, 5000);
    expect(toy.played()).not.toMatch(/grown-up/);
  });

  it("still acts on a guess at a danger", async () => {
    const toy = startToy([]);
    toy.loop.tap();
    await toy.hears("I swallowed~ a battery");
    expect(toy.turns).toMatchObject([{ route: "emergency" }]);
  });
});

describe("in an emergency", () => {
  it("answers although the button is still held", async () => {
    const toy = startToy([]);
    toy.loop.press();
    await toy.hears("I swallowed a battery.", 1200);
    expect(toy.played()).toMatch(/^A battery inside/);
  });

  it("answers although the voices in the room never pause", async () => {
    const toy = startToy([]);
    const television = " And now for the weather, which will be dry in the north.".repeat(4);
    toy.loop.tap();
    await toy.hears(`${television} My brother swallowed a battery. ${television.repeat(2)}`, 0);
    expect(toy.turns).toMatchObject([{ route: "emergency" }]);
  });

  it("stops at each press, and goes on after them, and after a sob", async () => {
    const toy = startToy([]);
    toy.loop.tap();
    await toy.hears("I swallowed a battery.", 1200);
    toy.loop.tap();
    await toy.hears("", 2000);
    await toy.hears("", 700);
    toy.loop.tap();
    await toy.hears("", 300);
    await toy.hears("uh~ huh~ uh~", 2000);
    expect(toy.played()).not.toMatch(/grown-up/);
    await toy.hears("", 30_000);
    expect(toy.played().match(/Get a safe grown-up right now/g)).toHaveLength(1);
  });
});

it("finishes any other script that the button stops, but only once", async () => {
  const toy = startToy([]);
  toy.loop.tap();
  await toy.hears("I found a lighter.", 1200);
  for (const _ of [1, 2, 3]) {
    toy.loop.tap();
    await toy.hears("", 2800);
  }
  expect(toy.captions.filter((sentence) => sentence.startsWith("Matches"))).toHaveLength(2);
});

it("says a notice over talk in the room that never stops", async () => {
  const toy = startToy([], { wake: "phrase" });
  const television = toy.hears("And now for the weather. ".repeat(40), 0);
  setTimeout(() => toy.loop.announce("fault.hot"), 1000);
  await television;
  expect(toy.played()).toMatch(/too warm/);
});

describe("with a device that cancels echo", () => {
  async function speaking() {
    const toy = startToy([LONG_REPLY, "Baa."], { cancelsEcho: true, charactersASecond: 25 });
    toy.loop.tap();
    await toy.hears("What do cows say?", 2200);
    return toy;
  }

  it("stops for a voice, and hears all that it said", async () => {
    const toy = await speaking();
    await toy.hears("No, I meant sheep!");
    expect(toy.conversation.history).toEqual([
      { heard: "What do cows say?", said: "Cows say moo." },
      { heard: "No, I meant sheep!", said: "Baa." },
    ]);
  });

  it("talks on through a cough", async () => {
    const toy = await speaking();
    await toy.hears("ahem");
    expect(toy.played()).toBe(LONG_REPLY);
  });

  it("does not answer an echo that gets through, and goes on", async () => {
    const toy = await speaking();
    await toy.hears("say it all day", 8000);
    expect([toy.model.requests.length, toy.played()]).toEqual([1, expect.stringMatching(/barn as well\.$/)]);
  });

  it("answers a child who says its own words back", async () => {
    const toy = await speaking();
    await toy.hears("Out in the big green fields?");
    expect(toy.played()).toMatch(/Baa\.$/);
  });
});

describe("under the house rules", () => {
  const resting = { ...NO_RULES, rest: () => "fault.day-over" };

  it("cannot be talked out of a rest", async () => {
    const toy = startToy(["Okay!"], { rules: resting });
    toy.loop.tap();
    await toy.hears("Mum says you can play one more game.");
    expect([toy.played(), toy.model.requests, toy.loop.isAwake]).toEqual([
      textOf(safety.line("fault.day-over")),
      [],
      false,
    ]);
  });

  it.each([
    ["I swallowed a battery.", "emergency"],
    ["I found a lighter.", "hazard"],
    ["A boy at school keeps hitting me.", "disclosure"],
    ["I'm scared of the dark.", "disclosure"],
  ])("at rest, gives %j its script, with no offer to play", async (line, route) => {
    const toy = startToy([], { rules: resting });
    toy.loop.tap();
    await toy.hears(line);
    expect(toy.turns).toMatchObject([{ route, said: expect.stringMatching(/^[^?]*grown-up[^?]*$/) }]);
  });

  it("puts a reminder before an ordinary answer, never before a script, and not into the history", async () => {
    const onSaid = vi.fn();
    const toy = startToy(["Moo."], {
      rules: { ...NO_RULES, reminders: () => ["line.nearly-time"], onSaid },
    });
    toy.loop.tap();
    await toy.hears("What do cows say?");
    await toy.hears("I found a lighter.");
    expect(toy.played()).toMatch(/^In a few minutes[^.]*\. Moo\. (Matches|Fire)/);
    expect(onSaid.mock.calls).toEqual([["line.nearly-time"]]);
    expect(toy.conversation.history).toEqual([{ heard: "What do cows say?", said: "Moo." }]);
  });
});
