import { readFile } from "node:fs/promises";
import { describeError, UserError } from "../common/index.ts";
import type { Board } from "./board.ts";

/** The boot record is small. */
const LONGEST_FAILURE = 300;

/** Keeps the running slots if they pass the self-test. Otherwise it throws, and the next start is of the kept ones. */
export async function judgeTrial(board: Board): Promise<void> {
  try {
    await board.announce("trying-update", async () => {
      await board.run("systemctl", ["start", "teddy-rehearsal"]);
      // A release that could never be updated again is broken too.
      await board.run("rauc", ["status"]);
    });
  } catch (error) {
    const findings = await readFile(board.path("/run/teddy/rehearsal"), "utf8").catch(() => "");
    const cause = findings.match(/^FAIL +(.*)/m)?.[1] ?? describeError(error);
    const failure = `It failed its self-test: ${cause}`.slice(0, LONGEST_FAILURE);
    await board.record.change({ failure });
    throw new UserError(`The update is not kept. ${failure}`);
  }
  const kept = await board.slots();
  await board.record.change({ kept, untold: null, tried: null, tries: null });
  board.log(`The update is kept, in slots ${kept}.`);
  await board.run("mount", ["-o", "remount,rw", "/var/lib/teddy"]);
  await board.announce("update-kept");
}
