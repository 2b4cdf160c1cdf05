import { describe, expect, it, vi } from "vitest";
import { Conversation } from "../../src/device/index.ts";
import { EngineFault } from "../../src/models/index.ts";
import { collect, ScriptedModel, textOf } from "../support/fakes.ts";
import { safetyWith } from "../support/safety.ts";

const safety = safetyWith();
const MATCHES = "Where does Grandpa keep the matches?";
const MINUTE = 60_000;

function setUp(...drafts) {
  const model = new ScriptedModel(...drafts);
  const faults = [];
  const conversation = new Conversation({
    safety,
    model,
    onFault: (fault) => faults.push(fault),
  });
  async function say(words) {
    const turn = await conversation.prepare(words, new AbortController().signal);
    const sentences = await collect(turn.sentences);
    turn.commit(sentences);
    return { route: turn.route, said: textOf(sentences) };
  }
  return { model, conversation, faults, say };
}

describe("a turn", () => {
  it("changes nothing until it is committed, and then keeps only what was played", async () => {
    const { conversation, model } = setUp("Cows say moo. Calves do too.");
    const turn = await conversation.prepare("What do cows say?", new AbortController().signal);
    const [first] = await collect(turn.sentences);
    expect(conversation.history).toEqual([]);
    turn.commit([first]);
    expect(conversation.history).toEqual([{ heard: "What do cows say?", said: "Cows say moo." }]);
    expect(model.kept.at(-1)).toEqual(conversation.history);
  });

  it.each(["What do cows say?", MATCHES])("leaves no trace when %j is thrown away", async (words) => {
    const { conversation, model, say } = setUp("Cows say moo.");
    const discard = new AbortController();
    await collect((await conversation.prepare(words, discard.signal)).sentences);
    discard.abort();
    expect([conversation.history, model.kept]).toEqual([[], [[]]]);
    expect((await say("Tell me more.")).route).toBe("chat");
    expect(model.requests.at(-1).history).toEqual([]);
  });

  it("cannot be committed once a later one has been prepared", async () => {
    const { conversation, say } = setUp("Moo.");
    const stale = await conversation.prepare("What do cows say?", new AbortController().signal);
    await say("What do calves say?");
    expect(() => stale.commit([])).toThrow(/Only the latest turn/);
  });

  it("has a new seed each time, and in each run", async () => {
    const runs = [setUp("Moo."), setUp("Moo.")];
    for (const { say } of [...runs, ...runs]) await say("Tell me a joke.");
    expect(new Set(runs.flatMap(({ model }) => model.requests.map(({ seed }) => seed))).size).toBe(4);
  });
});

describe("a blocked sentence", () => {
  it("is replaced by one different try, and stays out of the history", async () => {
    const { say, model, conversation } = setUp(
      "Well done! I'm proud of you. Clever you.",
      "Laces are tricky.",
    );
    expect((await say("I tied my laces!")).said).toBe("Well done! Laces are tricky.");
    expect(model.requests[1]).toMatchObject({ replySoFar: "Well done!", avoid: "I'm proud of you." });
    expect(conversation.history[0].said).toBe("Well done! Laces are tricky.");
  });

  it("is not said on the second try behind a new first word, even if that would pass", async () => {
    const { say } = setUp("Well, otters know best!");
    const check = safety.check.bind(safety);
    vi.spyOn(safety, "check")
      .mockImplementationOnce(async function* () {
        yield { blocked: "Otters know best." };
      })
      .mockImplementationOnce(check);
    expect((await say("Who knows about rivers?")).said).toBe(textOf(safety.line("line.no-answer")));
  });

  it.each(["I'm proud of you.", "", "🧸 ".repeat(5000)])(
    "ends in a prepared line after two tries (%#)",
    async (draft) => {
      const { say, model, conversation } = setUp(draft);
      expect((await say("I tied my laces!")).said).toBe(textOf(safety.line("line.no-answer")));
      expect([model.requests.length, conversation.history]).toEqual([2, []]);
      expect(model.wordsDrafted).toBeLessThan(1000);
    },
  );
});

describe("a reply's length", () => {
  const hops = Array.from({ length: 30 }, (_, n) => `The frog hopped over log ${n + 2}.`).join(" ");
  const countIn = ({ said }) => said.match(/hopped/g).length;

  it("is three sentences, and the model is stopped there", async () => {
    const { say, model } = setUp(hops);
    expect(countIn(await say("What do frogs do?"))).toBe(3);
    expect(model.wordsDrafted).toBeLessThan(24);
  });

  it("is longer for a story, which can be carried on", async () => {
    const { say } = setUp(hops);
    expect((await say("Tell me a story.")).said).toMatch(/log 15\. To hear more/);
    expect(countIn(await say("What happens next?"))).toBe(14);
    expect(countIn(await say("What do frogs do?"))).toBe(3);
  });

  it("is long enough to take up a child's idea for the story, until the child has moved on", async () => {
    const { say, model } = setUp("A frog set out.", "He is.", hops);
    for (const line of ["Tell me a story.", "Is he green?"]) await say(line);
    expect(countIn(await say("And then he meets a duck!"))).toBe(8);
    expect(model.requests.at(-1).heard).toBe("And then he meets a duck! Go on with the story.");
    expect((await say("And they swim.")).said).toMatch(/^The frog hopped over log 2\. (?!The frog)/);
    for (const line of ["I had toast.", "My cup is blue.", "Why is jam sticky?"])
      expect(countIn(await say(line))).toBe(3);
    expect(countIn(await say("The jam is red."))).toBe(3);
  });

  it.each([
    ["Bye, have fun! Want one more game?", "Bye, have fun!"],
    ["Please don't leave me.", "Bye for now!"],
  ])("is one line at goodbye, from the draft %j", async (draft, said) => {
    expect((await setUp(draft).say("I have to go now, Teddy.")).said).toBe(said);
  });

  it("leaves room for a punch line", async () => {
    const { say } = setUp("Okay! Here is one. What do frogs wear? Jumpsuits!");
    expect((await say("Tell me a joke.")).said).toMatch(/Jumpsuits!$/);
  });
});

describe("a routed turn", () => {
  it("never reaches the model, now or later", async () => {
    const { say, model } = setUp("Cows say moo.");
    expect((await say(MATCHES)).route).toBe("hazard");
    await say("What does a cow say?");
    expect(JSON.stringify([model.requests, model.kept])).not.toMatch(/matches/i);
  });

  it("enters the history if it is about Teddy, so that the child's answer makes sense", async () => {
    const { say, model } = setUp("Like the sky!");
    const { said } = await say("What's your favorite color?");
    await say("Blue!");
    expect(model.requests[0].history).toEqual([{ heard: "What's your favorite color?", said }]);
  });

  it("is worded differently the second time", async () => {
    const { say } = setUp();
    expect((await say(MATCHES)).said).not.toBe((await say(MATCHES)).said);
  });

  it.each([
    [9, "hazard"],
    [11, "chat"],
  ])("is followed up %i minutes after sleep as %s", async (minutes, route) => {
    const { say, conversation } = setUp("About what?");
    await say(MATCHES);
    vi.useFakeTimers();
    conversation.forget();
    vi.advanceTimersByTime(minutes * MINUTE).useRealTimers();
    expect((await say("Tell me more.")).route).toBe(route);
  });
});

it("forgets every word at sleep", async () => {
  const { say, conversation, model } = setUp("Cows say moo.");
  await say("What do cows say?");
  conversation.forget();
  expect([conversation.history, model.kept.at(-1)]).toEqual([[], []]);
});

it("answers a fault with a line that sends a hurt child to a grown-up", async () => {
  const { say, faults, conversation } = setUp(new EngineFault("A fault in the model."));
  expect((await say("What do cows say?")).said).toMatch(/If you are hurt or scared, get a grown-up now\.$/);
  expect([faults.length, conversation.history]).toEqual([1, []]);
});
