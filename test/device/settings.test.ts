import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { packagePath } from "../../src/common/index.ts";
import { DEFAULT_SETTINGS, readSettings } from "../../src/device/index.ts";
import { scratchFile } from "../support/scratch.ts";

const read = (content) => readSettings(scratchFile("settings.toml", content));

it("ships a commented file that says what the defaults are", async () => {
  expect(await readSettings(packagePath("data/settings.toml"))).toEqual(DEFAULT_SETTINGS);
  expect(DEFAULT_SETTINGS).toMatchObject({ age: 5, wake: "button", region: "none" });
});

it("opens a version 1 file whole, and finds its files beside it", async () => {
  const path = scratchFile(
    "settings.toml",
    `version = 1
     age = 9
     region = "AU"
     wake = "porcupine"
     voice = "voices/own.onnx"
     audio = { microphone = "plughw:1,0", speaker = "plughw:2,0" }
     porcupine.keyword = "teddy.ppn"`,
  );
  expect(await readSettings(path)).toEqual({
    version: 1,
    age: 9,
    region: "AU",
    wake: "porcupine",
    voice: join(dirname(path), "voices/own.onnx"),
    audio: { microphone: "plughw:1,0", speaker: "plughw:2,0" },
    porcupine: { keyword: join(dirname(path), "teddy.ppn") },
  });
});

it.each(["utf8", "utf16le"])("reads Notepad's %s, and choices in any case", async (encoding) => {
  const settings = await read(Buffer.from('\uFEFFage = 7\r\nregion = "uk"\r\nwake = "Phrase"', encoding));
  expect(settings).toMatchObject({ age: 7, region: "UK", wake: "phrase" });
});

it.each([
  ["age = 2", /age must be a whole number from 4 to 12/],
  ['age = "five"', /age must be a whole number from 4 to 12, with no quotation marks/],
  ['region = "France"', /region must be one of "none", "US", "UK", "CA", "AU", "EU"/],
  ["agee = 5", /agee is not known; the keys here are version, age, region/],
  ["[audio]\nage = 5", /audio.age is not known; the keys here are microphone, speaker/],
  ["region = UK", /line 1 \(region = UK\).*straight quotation marks/],
  ["region = “UK”", /line 1.*straight quotation marks/],
  ["version = 2", /version must be 1; a higher number needs a newer Teddy/],
])("names the key and the fix for %j", async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});
