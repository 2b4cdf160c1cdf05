import { expect, it } from "vitest";
import { hearOwnVoice } from "../../src/cli/audio-checks.ts";
import { realEngines } from "../support/engines.ts";

const { engines } = await realEngines();
const [voice, hearing] = await Promise.all([engines.steadyVoice(), engines.hearing()]);

it("passes the real voice and recogniser", async () => {
  await expect(hearOwnVoice(voice, hearing)).resolves.toBeUndefined();
});

it("forgives one misheard word", async () => {
  const guess = { text: "A little dog is playing in the barden.", chanceOfNoWords: 0, confidence: 0 };
  const transcriber = { transcribe: async () => guess };
  await expect(hearOwnVoice(voice, { ...hearing, transcriber })).resolves.toBeUndefined();
});

it("fails a voice that cannot be understood", async () => {
  const synthesize = async (sentence) => (await voice.synthesize(sentence)).reverse();
  await expect(hearOwnVoice({ ...voice, synthesize }, hearing)).rejects.toThrow("Choose an English voice.");
});

it("has a voice that says a sentence the same way twice", async () => {
  expect(await voice.synthesize("Good morning.")).toEqual(await voice.synthesize("Good morning."));
});
