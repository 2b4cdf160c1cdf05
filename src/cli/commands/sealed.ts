import { execFile } from "node:child_process";
import { once } from "node:events";
import { z } from "zod";
import { packagePath, validate } from "../../common/index.ts";
import { notifySystemd, partPaths, readVitals } from "../../device/index.ts";
import { ANNOUNCEMENTS, type Announcement, type Ending, serveRequests, TooHot } from "../../sealed/index.ts";
import { withAnnouncer } from "../announcing.ts";
import { EXIT, tell } from "../output.ts";
import type { SetupOptions } from "../setup.ts";
import { Stopping } from "../stopping.ts";

const ROUND_MS = 5000;

/** Says it once, and then at each press of the button until it is stopped. */
export async function say(name: string, options: SetupOptions): Promise<void> {
  const announcement = validate(
    z.enum(Object.keys(ANNOUNCEMENTS) as Announcement[]),
    name,
    "The announcement",
  );
  const stopping = new Stopping();
  await withAnnouncer(options, ({ announcer }) =>
    stopping.run(async (signal) => {
      const [stopped, alive] = [once(signal, "abort"), setInterval(() => {}, ROUND_MS)];
      await announcer.say(announcement);
      await notifySystemd("READY=1");
      await stopped.finally(() => clearInterval(alive));
    }),
  );
}

export async function request(stick: string, options: SetupOptions): Promise<void> {
  await withAnnouncer(options, async ({ announcer, seal, setup }) => {
    const { thermometer } = partPaths(setup.settings.body, true);
    // A resumed run has them in its log.
    const settings = (args: readonly string[]): string[] =>
      options.settings && !args.some((flag) => flag.startsWith("--resume"))
        ? [`--settings=${options.settings}`]
        : [];
    await serveRequests(stick, {
      release: seal.release,
      roundMs: ROUND_MS,
      say: (announcement) => announcer.say(announcement),
      takeVitals: () => readVitals(thermometer),
      runTeddy: (args, signal) => runTeddy([...args, ...settings(args)], signal),
      log: tell,
    }).catch((error) => {
      if (!(error instanceof TooHot)) throw error;
      tell(error.message);
      process.exitCode = EXIT.tooHot;
    });
  });
}

/** The very command that a tester would type, so that its results compare with any other machine's. */
function runTeddy(args: readonly string[], signal: AbortSignal): Promise<Ending> {
  return new Promise((resolve) => {
    const child = execFile(
      process.execPath,
      [packagePath("dist/cli/main.js"), ...args],
      (error, output, errors) => {
        const hasFinished = !error || error.code === EXIT.checkFailed;
        const cause = error?.signal ? `It was stopped by ${error.signal}.` : errors.trim().split("\n").at(-1);
        resolve({ output, fault: hasFinished ? undefined : cause || `It ended with status ${error.code}.` });
      },
    );
    signal.addEventListener("abort", () => child.kill());
  });
}
