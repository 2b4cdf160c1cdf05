import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { packagePath } from "../../src/common/index.ts";
import { scratchFile, scratchFolder } from "../support/scratch.ts";
import { parseLines, refusal, teddy } from "../support/teddy.ts";

const SAMPLE = packagePath("samples/question.wav");
/** Runs on a machine where nothing has been pulled. */
const fresh = (args, { home = scratchFolder(), env = {}, input = "" } = {}) =>
  teddy(args, { env: { TEDDY_HOME: home, ...env }, input });

describe("bad input gets one line and status 2", () => {
  it.each([
    [["chat"], /smollm3-3b is missing. Run: teddy models pull --profile device$/m],
    [["transcribe", SAMPLE], /silero-vad is missing. Run: teddy models pull silero-vad moonshine-base$/m],
    [["chat", "--profile", "huge"], /no profile "huge". Choose device or small/],
    [["chat", "--voice", "darth"], /no voice "darth". Choose en_US-ljspeech-medium/],
    [["chat", "--seed", "many"], /--seed.*whole number/],
    [["chat", "--settings", "nowhere.toml"], /Cannot read nowhere.toml: there is no such file/],
    [["models", "pull", "gpt"], /no model "gpt"/],
    [["tlak"], /unknown command 'tlak'.*talk/],
    [["talk", "--json"], /a live conversation is never written down/],
    [["talk", "--wake", "clap"], /--wake.*must be one of "button"/],
    [["talk", "--in", "/dev/null"], /the file is empty/],
    [["talk", "--in", packagePath("LICENSE")], /it is not a WAV file/],
    [["talk", "--in", SAMPLE, "--out", SAMPLE], /would overwrite the recording/],
    [["talk", "--in", SAMPLE, "--out", packagePath("src")], /it is a folder/],
  ])("teddy %j", async (args, cause) => {
    expect(await fresh(args)).toEqual(refusal(cause));
  });

  it("names a missing recorder, and how to install it", async () => {
    expect(await fresh(["talk"], { env: { PATH: scratchFolder() } })).toEqual(
      refusal(/(arecord|sox) is not installed. Run: .* install/),
    );
  });

  it("names a damaged model", async () => {
    const home = scratchFolder();
    mkdirSync(join(home, "models/silero-vad"), { recursive: true });
    writeFileSync(join(home, "models/silero-vad/silero_vad_v6.onnx"), "half a file");
    expect(await fresh(["transcribe", SAMPLE], { home })).toEqual(
      refusal(/silero-vad is damaged. Run: teddy models pull/),
    );
    expect(await fresh(["models", "verify", "silero-vad"], { home })).toMatchObject({
      status: 1,
      stdout: "silero-vad: damaged\n",
    });
  });

  it.each([
    ['{"id":1,"text":"hello"}\n{"id":2}', /line 2: text is missing/],
    [
      JSON.stringify({ id: 1, text: "la ".repeat(7000) }),
      /line 1: text is over the limit of 20000 characters/,
    ],
  ])("answers none of a safety filter's input if a line is bad (%#)", async (input, cause) => {
    expect(await fresh(["safety", "route"], { input })).toEqual(refusal(cause));
  });
});

it("lists every model with its licence and condition", async () => {
  const rows = parseLines((await fresh(["models", "list", "--json"])).stdout);
  expect(rows).toContainEqual(
    expect.objectContaining({ id: "smollm2-360m", profiles: ["small"], licence: "Apache-2.0" }),
  );
  expect(new Set(rows.map(({ condition }) => condition))).toEqual(new Set(["missing"]));
});

it("makes a settings file, and never replaces one", async () => {
  const made = (await fresh(["settings"])).stdout.trim();
  expect(readFileSync(made, "utf8")).toBe(readFileSync(packagePath("data/settings.toml"), "utf8"));
  const own = scratchFile("own.toml", "age = 40");
  expect(await fresh(["settings", "--settings", own])).toEqual(refusal(/age must be/));
  expect(readFileSync(own, "utf8")).toBe("age = 40");
});

it("has a doctor that gives a fix for each failure, and status 1", async () => {
  const { status, stdout } = await fresh(["doctor", "--profile", "small"], {
    env: { PATH: scratchFolder() },
  });
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /FAIL {2}microphone: .* Run: .*\nFAIL {2}speaker: .* Run: .*\nFAIL {2}models: .* --profile small\n/,
  );
});
