import { readFile } from "node:fs/promises";
import { describeError, UserError } from "../common/index.ts";
import type { SealedSystem } from "./system.ts";

/** The boot record is small. */
const LONGEST_FAILURE = 300;

/** Keeps the running slots if they pass the self-test. Otherwise it throws, and the next start is of the kept ones. */
export async function judgeTrial(system: SealedSystem): Promise<void> {
  try {
    await system.announce("trying-update", async () => {
      await system.run("systemctl", ["start", "teddy-rehearsal"]);
      // A release that could never be updated again is broken too.
      await system.run("rauc", ["status"]);
    });
  } catch (error) {
    const findings = await readFile(system.path("/run/teddy/rehearsal"), "utf8").catch(() => "");
    const cause = findings.match(/^FAIL +(.*)/m)?.[1] ?? describeError(error);
    const failure = `It failed its self-test: ${cause}`.slice(0, LONGEST_FAILURE);
    await system.record.change({ failure });
    throw new UserError(`The update is not kept. ${failure}`);
  }
  const kept = await system.slots();
  await system.record.change({ kept, untold: null, tried: null, tries: null });
  system.log(`The update is kept, in slots ${kept}.`);
  await system.run("mount", ["-o", "remount,rw", "/var/lib/teddy"]);
  await system.announce("update-kept");
}
