import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Chance } from "../../src/common/index.ts";
import {
  callsTeddy,
  HEARING_RATE,
  joinSamples,
  LastingSink,
  openSystemSink,
  readWav,
  resampleForHearing,
  Speaker,
  wordsInRecording,
  writeWav,
} from "../../src/speech/index.ts";
import { realEngines, record } from "../support/engines.ts";
import { ScriptedModel } from "../support/fakes.ts";
import { PATIENCE, startOnce, startRealToy } from "../support/real-room.ts";
import { scratchFolder } from "../support/scratch.ts";
import { startSoundServer } from "../support/sound-server.ts";

// Each test is a way in which a voice assistant has been reported to fail. The others are where their subject is:
// unplugging and sample rates in cli/live, rambles and numbers in speech/hearing, memory in soak, power cuts in limits.

const real = await realEngines();
const [child, started] = await Promise.all([real.engines.steadyVoice(), startOnce(real)]);
const hearing = await started.engines.hearing();
const HURRIED = true;

const startToy = (options, ...drafts) => startRealToy(started, new ScriptedModel(...drafts, "Moo."), options);
const says = (...parts) => record(child, ...parts);
/** Played fast, a voice rises as a child's does. */
const raised = (samples, pitch) =>
  resampleForHearing({ samples, sampleRate: Math.round(HEARING_RATE * pitch) });
const isLoud = (sample) => Math.abs(sample) > 0.03;
const trimmed = (samples) => samples.slice(samples.findIndex(isLoud), samples.findLastIndex(isLoud));

describe("where other voice assistants have failed, Teddy", () => {
  it("starts no turn on hearing itself say its name, even if its microphone falsely claims to cancel echo", async () => {
    const toy = await startToy(
      { wake: "phrase", hasEcho: true, cancelsEcho: true },
      "Hello, I'm Teddy! Cows say moo.",
    );
    await toy.hears(await says(0.3, "Teddy, what do cows say?"));
    await toy.hasTaken(1);
    await delay(2500);
    expect([toy.captions, toy.loop.status.activity]).toEqual([
      ["Hello, I'm Teddy!", "Cows say moo."],
      "listening",
    ]);
  });

  it("wakes for most high voices, and at the button for any", async () => {
    const calls = [
      "Teddy, tell me a story.",
      "Hey Teddy!",
      "Hello Teddy, what do pigs eat?",
      "Teddy, can we play?",
    ];
    const woke = [];
    for (const call of calls) {
      const sound = await says(0.5, call, 0.5);
      for (const pitch of [1.1, 1.2, 1.3, 1.4])
        woke.push(callsTeddy(await wordsInRecording(raised(sound, pitch), hearing)));
    }
    expect(woke.filter(Boolean).length).toBeGreaterThanOrEqual(12);
    const toy = await startToy({ wake: "phrase" });
    toy.loop.tap();
    await toy.hears(raised(await says(0.5, "Tell me about the little cow.", 1.5), 1.6), HURRIED);
    await toy.is("speaking");
  });

  it("lets an unfinished sentence survive a pause of 1.5 s", async () => {
    const toy = await startToy();
    const [start, rest] = [
      trimmed(await says("I went to the farm, and")),
      trimmed(await says("there was a cow.")),
    ];
    toy.loop.tap();
    await toy.hears(joinSamples([await says(0.3), start, await says(1.5), rest]));
    await toy.hasTaken(1);
    expect(toy.turns[0].heard).toMatch(/farm.*cow/i);
  });

  it('hears a "no" of 200 ms', async () => {
    const toy = await startToy();
    const [slow, quick] = ["slow.wav", "quick.wav"].map((name) => join(scratchFolder(), name));
    const no = trimmed(await says("No!"));
    await writeWav(slow, { samples: no, sampleRate: HEARING_RATE });
    execFileSync("sox", ["-R", slow, quick, "tempo", "-s", String(no.length / HEARING_RATE / 0.2)]);
    toy.loop.tap();
    await toy.hears(joinSamples([await says(0.6), await readWav(quick), await says(1)]), HURRIED);
    await toy.hasTaken(1);
    expect(toy.turns).toMatchObject([{ heard: expect.stringMatching(/^k?no/i), said: "Moo." }]);
  });

  it("hears its name and the question in one breath, after a hundred mutes", async () => {
    const toy = await startToy({ wake: "phrase" });
    for (let flips = 0; flips < 200; flips++) {
      toy.microphone.isMissing = !toy.microphone.isMissing;
      await toy.hears(await says(0.06), HURRIED);
    }
    await toy.hears(await says(0.3, "Hello Teddy what does a cow say?", 1), HURRIED);
    await toy.hasTaken(1);
    expect(toy.turns[0].heard).toMatch(/teddy.*cow/i);
  });

  it("keeps the word that came before the button", async () => {
    const toy = await startToy();
    const question = trimmed(await says("Elephants have very long noses."));
    await toy.hears(joinSamples([await says(2), question.slice(0, 0.64 * HEARING_RATE)]), HURRIED);
    toy.loop.tap();
    await toy.hears(joinSamples([question.slice(0.64 * HEARING_RATE), await says(1)]), HURRIED);
    await toy.hasTaken(1);
    expect(toy.turns[0].heard).toMatch(/^elephant/i);
  });

  it("reads no Markdown aloud", async () => {
    // The reply is in the steady voice, since the recogniser mishears a word of the usual one now and then.
    const voice = async () => ({ ...(await started.engines.voice()), stream: child.stream });
    const steady = { ...started, engines: { ...started.engines, voice } };
    const toy = await startRealToy(steady, new ScriptedModel("## Cows\n\n* Cows eat **green grass**."));
    toy.loop.tap();
    await toy.hears(await says(0.3, "What do cows eat?", 1), HURRIED);
    await toy.hasTaken(1);
    expect(await wordsInRecording(resampleForHearing(toy.sink.audio), hearing)).toSatisfy(
      (words) => /eat green grass/i.test(words) && !/hash|star|asterisk/i.test(words),
    );
  });

  it("gives no reply to silence or rustling, and stops listening", async () => {
    const toy = await startToy();
    const chance = new Chance(1);
    const rustling = Float32Array.from(
      { length: 8 * HEARING_RATE },
      (_, i) => chance.between(-0.3, 0.3) * Math.sin(i / 900) ** 8,
    );
    toy.loop.tap();
    await toy.hears(joinSamples([await says(3), rustling, await says(5)]), HURRIED);
    await toy.is("asleep");
    expect(toy.captions).toEqual([]);
  });

  it.runIf(process.platform === "linux")("says a one-word reply whole after idling", async () => {
    const room = await startSoundServer();
    vi.stubEnv("PULSE_SERVER", room.env.PULSE_SERVER);
    const speaker = new Speaker(
      new LastingSink(() => openSystemSink(HEARING_RATE, "pulse:room"), expect.unreachable),
    );
    onTestFinished(() => speaker.close().then(vi.unstubAllEnvs));
    const [word, sound] = [await says("Yes."), room.overhear()];
    await expect.poll(() => sound().length, PATIENCE).toBeGreaterThan(3 * HEARING_RATE);
    await speaker.play(word).finished;
    await expect.poll(() => trimmed(sound()).length / trimmed(word).length, PATIENCE).toBeCloseTo(1, 1);
  });
});

it("stops for a real voice where the echo is cancelled", async () => {
  const story =
    "Once upon a time there was a little brown cow who lived on a big green farm beside the sea, with all of her friends.";
  const toy = await startToy({ cancelsEcho: true }, story);
  toy.loop.tap();
  await toy.hears(await says(0.3, "Tell me a story.", 1), HURRIED);
  await expect.poll(() => toy.captions, PATIENCE).toEqual([story]);
  await toy.hears(await says(1.2, "Wait, make it about a horse.", 1), HURRIED);
  await toy.hasTaken(2);
  expect(toy.turns).toMatchObject([
    { said: "" },
    { heard: expect.stringMatching(/wait.*horse/i), said: "Moo." },
  ]);
});

it("asks again when a real voice has no words in it", async () => {
  const toy = await startToy();
  toy.loop.tap();
  // The recogniser is fairly sure of some backward sentences, but far from sure of this one.
  await toy.hears((await says(2.2, "Six thick crusts.", 0.3)).reverse(), HURRIED);
  await expect.poll(() => toy.captions.join(" "), PATIENCE).toMatch(/didn't catch|missed that/);
});
