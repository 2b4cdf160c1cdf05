import { expect, it, onTestFinished } from "vitest";
import { Supervisor } from "../../src/models/index.ts";
import { callsTeddy, isOnlyTheName, startPorcupine } from "../../src/speech/index.ts";
import { adaptPorcupine } from "../../src/speech/wake/porcupine.ts";

it.each([
  ["Teddy, what is a comet?", true, false],
  ["Hey, Teddie!", true, true],
  ["Teddy bear. ", true, true],
  ["um okay teddy tell me a joke", true, false],
  ["Where is my teddy?", false, false],
  ["Tedious, isn't it?", false, false],
  ["", false, false],
])("%j calls Teddy: %s; with nothing more: %s", (words, calls, isAlone) => {
  expect([callsTeddy(words), isOnlyTheName(words)]).toEqual([calls, isAlone]);
});

it("gives Porcupine 16-bit frames, and wakes on its keyword", async () => {
  class LoudnessSpotter {
    process = (frame) => (frame instanceof Int16Array && frame[0] > 16_000 ? 0 : -1);
  }
  const wakeWord = adaptPorcupine(LoudnessSpotter, { accessKey: "key", keywordPath: "teddy.ppn" });
  expect([await wakeWord.endsIn(Float32Array.of(0.1)), await wakeWord.endsIn(Float32Array.of(0.9))]).toEqual([
    false,
    true,
  ]);
});

it("says how to install Porcupine, which Teddy does not depend on", async () => {
  const supervisor = new Supervisor();
  onTestFinished(() => supervisor.stop());
  await expect(startPorcupine(supervisor, { accessKey: "key", keywordPath: "teddy.ppn" })).rejects.toThrow(
    /not installed.*npm install @picovoice\/porcupine-node/,
  );
});
