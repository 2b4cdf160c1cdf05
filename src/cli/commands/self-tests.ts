import { UserError } from "../../common/index.ts";
import { rehearse as rehearseWith, Timekeeper } from "../../device/index.ts";
import { JOBS } from "../../models/index.ts";
import { type Announcement, inspectSeal, Seal } from "../../sealed/index.ts";
import { withAnnouncer } from "../announcing.ts";
import { CHECKS, type Checks, checksFor, runChecks } from "../checks.ts";
import { clockFor } from "../clock.ts";
import { withEngines } from "../engines.ts";
import { tell } from "../output.ts";
import { Setup, type SetupOptions } from "../setup.ts";
import { startFaculties } from "../toy.ts";

/** Any other check is of the software. A broken speaker cannot say so. */
const FAILURES: Readonly<Record<string, Announcement>> = {
  settings: "check-settings",
  microphone: "check-microphone",
  speaker: "check-part",
  memory: "check-memory",
  button: "check-part",
  light: "check-light",
  thermometer: "check-thermometer",
  "hardware clock": "check-clock",
  captions: "check-part",
  mouth: "check-part",
};

/** The doctor's checks, for somebody who has only the toy. */
export async function aloud(options: SetupOptions): Promise<void> {
  await withAnnouncer(options, async ({ announcer, setup, mistake }) => {
    // The settings give the time at which it is switched on, which is now, and not once the test is over.
    await clockFor(setup, true, ({ message }) => tell(message));
    await announcer.say("self-test");
    const checks = { ...checksFor(setup, true), ...(mistake && { settings: () => Promise.reject(mistake) }) };
    const failed = await runChecks(checks, setup);
    for (const failure of new Set(failed.map((name) => FAILURES[name] ?? "check-software")))
      await announcer.say(failure);
    await announcer.say(failed.length > 0 ? "self-test-failed" : "self-test-passed");
  });
}

const ON_TRIAL: Checks = {
  seal: () => inspectSeal(),

  async "stored limits"(setup) {
    const troubles: Error[] = [];
    const onTrouble = (error: Error): void => void troubles.push(error);
    const clock = await clockFor(setup, true, onTrouble);
    await Timekeeper.start({
      limits: setup.settings.limits,
      clock,
      stateFolder: setup.folders.state,
      onTrouble,
    });
    if (troubles[0]) throw new UserError(troubles[0].message);
    return "they open";
  },

  models: CHECKS.models,

  rehearsal: (setup) =>
    withEngines(setup, JOBS, async (engines) => {
      await rehearseWith(
        await startFaculties(setup, engines, engines.languageModel()),
        setup.settings.patience,
      );
      return "it heard of a danger and sent the child to a grown-up, blocked a bad reply, and began a good one";
    }),
};

/** What a release must pass to be kept. It needs no microphone, and makes no sound. */
export async function rehearse(options: SetupOptions): Promise<void> {
  await Seal.require();
  await runChecks(ON_TRIAL, await Setup.load(options));
}
