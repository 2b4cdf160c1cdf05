import { afterAll } from "vitest";
import { Engines } from "../../src/cli/engines.ts";
import { Setup } from "../../src/cli/setup.ts";
import { packagePath } from "../../src/common/index.ts";
import { JOBS, Supervisor } from "../../src/models/index.ts";
import { joinSamples } from "../../src/speech/audio/samples.ts";
import { HEARING_RATE, resampleForHearing } from "../../src/speech/index.ts";

/** The small profile's real engines, stopped after the file's tests. A missing model fails the file. */
export async function realEngines(options = {}, supervisor = new Supervisor()) {
  const setup = await Setup.load({
    profile: "small",
    settings: packagePath("data/settings.toml"),
    ...options,
  });
  await setup.require(JOBS);
  afterAll(() => supervisor.stop());
  return { setup, supervisor, engines: new Engines(setup, supervisor) };
}

/** Sound at the hearing rate, from sentences to speak and seconds of silence. */
export async function record(voice, ...parts) {
  const sounds = [];
  for (const part of parts) {
    sounds.push(
      typeof part === "number"
        ? new Float32Array(Math.round(part * HEARING_RATE))
        : resampleForHearing({ samples: await voice.synthesize(part), sampleRate: voice.sampleRate }),
    );
  }
  return joinSamples(sounds);
}

/** The share of the words in `said` that are also in `heard`. */
export function shareHeard(said, heard) {
  const words = (text) => text.toLowerCase().match(/[a-z]+/g) ?? [];
  return words(said).filter((word) => words(heard).includes(word)).length / words(said).length;
}
