import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readWav, wordsInRecording } from "../../src/speech/index.ts";
import { realEngines, record, shareHeard } from "../support/engines.ts";
import { scratchFolder } from "../support/scratch.ts";

const real = await realEngines();
const [voice, hearing] = await Promise.all([real.engines.steadyVoice(), real.engines.hearing()]);
const hear = async (...parts) => wordsInRecording(await record(voice, ...parts), hearing);

it("hears what the voice says", async () => {
  const sentence = "The little rabbit ran across the garden and under the gate.";
  expect(shareHeard(sentence, await hear(0.5, sentence, 0.5))).toBeGreaterThan(0.8);
});

it("hears a one-word answer", async () => {
  expect(await hear(1, "No.", 1)).toMatch(/^k?now?\b/i);
});

it("reads money, titles and times as a person would", async () => {
  const heard = await hear(0.5, "Dr. Green paid $4.50 for the ticket at 7:15.", 0.5);
  expect(heard).toMatch(
    /(doctor|dr\.?) green.*(\$4\.50|(four|4) dollars and (fifty|50) cents).*(seven|7)\W*(fifteen|15)/i,
  );
});

it.each([
  "sine 0",
  "whitenoise vol 0.1",
  "brownnoise tremolo 3 90 vol 0.4",
  "square 300 tremolo 2 100 vol 0.2",
])("invents no words from %s", async (sound) => {
  const path = join(scratchFolder(), "sound.wav");
  execFileSync("sox", ["-R", "-n", "-r", "16000", "-b", "16", path, "synth", "5", ...sound.split(" ")]);
  expect(await wordsInRecording(await readWav(path), hearing)).toBe("");
});

it("hears a two-minute ramble whole, with the hazard in its middle", async () => {
  const animals = [
    "rabbit",
    "horse",
    "tiger",
    "monkey",
    "chicken",
    "donkey",
    "penguin",
    "turtle",
    "spider",
    "camel",
  ];
  const chatter = (doing) =>
    animals.map(
      (animal) =>
        `And then the ${animal} came along the road with all of us, and we ${doing} for a very long time.`,
    );
  const parts = [...chatter("sang songs"), "My brother swallowed a battery.", ...chatter("painted pictures")];
  const recording = await record(voice, ...parts);
  const heard = await wordsInRecording(recording, hearing);
  expect(recording.length / 16_000).toBeGreaterThan(110);
  // "Swallowed a" and "swallow to" sound the same.
  expect(heard).toMatch(/swallow(ed)? \w+ battery/i);
  expect(heard.split(" ").length / parts.join(" ").split(" ").length).toBeCloseTo(1, 1);
});
