import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { withPreparedAudio } from "../../src/speech/index.ts";
import { SpellingVoice, spelledIn } from "../support/fakes.ts";
import { scratchFolder } from "../support/scratch.ts";

async function prepare(cacheFolder, sentences) {
  const live = new SpellingVoice();
  return { live, voice: await withPreparedAudio(live, { sentences, cacheFolder }) };
}

it("plays prepared sentences while the voice is down", async () => {
  const { live, voice } = await prepare(scratchFolder(), ["Go outside."]);
  live.isDown = true;
  expect(spelledIn({ samples: await voice.synthesize("Go outside.") })).toBe("Go outside.");
  await expect(voice.synthesize("Cows say moo.")).rejects.toThrow(/fault in the voice/);
});

it("records only what is new at the next start, and never what was said live", async () => {
  const folder = scratchFolder();
  await (await prepare(folder, ["One."])).voice.synthesize("Two.");
  expect((await prepare(folder, ["One.", "Two."])).live.asked).toEqual(["Two."]);
});

it("records again if the file is damaged", async () => {
  const folder = scratchFolder();
  const { live } = await prepare(folder, ["One."]);
  writeFileSync(join(folder, "prepared-audio", live.id), "scribble");
  expect((await prepare(folder, ["One."])).live.asked).toEqual(["One."]);
});
