import { basename } from "node:path";
import { z } from "zod";
import { describeError, validate } from "../common/index.ts";
import type { Slots } from "./boot-record.ts";
import { newerBy, releaseSchema } from "./release.ts";
import type { SealedSystem } from "./system.ts";

/** A trial that a power cut or a hot day ended deserves another, but a broken release must not be tried for ever. */
const MOST_TRIES = 3;

const infoSchema = z.object({ version: releaseSchema, images: z.array(z.record(z.string(), z.unknown())) });

interface Bundle {
  readonly path: string;
  readonly release: string;
  readonly hasModel: boolean;
}

export interface UpdateOutcome {
  /** With `ignored`, nothing is said aloud: the stick was left in after an update. */
  readonly verdict: "installed" | "refused" | "ignored";
  readonly note: string;
}

/** Installs the newest bundle that the maker signed into the spare slots, and puts them on trial for the next start. */
export async function installNewest(
  system: SealedSystem,
  running: string,
  paths: readonly string[],
): Promise<UpdateOutcome> {
  const readings = await Promise.allSettled(paths.map((path) => readBundle(system, path)));
  const signed = readings
    .flatMap((reading) => (reading.status === "fulfilled" ? reading.value : []))
    .sort((a, b) => newerBy(b.release, a.release));
  const newer = signed.filter(({ release }) => newerBy(release, running) > 0);
  // Once a later release is in, the one that brings a model would be too old.
  const { tried, tries } = await system.record.read();
  const next =
    newer.find(({ hasModel, release }) => hasModel && !(release === tried && tries >= MOST_TRIES)) ??
    newer[0];
  if (next) return install(system, next);
  const unread = readings.find((reading) => reading.status === "rejected");
  if (unread) return { verdict: "refused", note: describeError(unread.reason) };
  const newest = signed[0]?.release;
  if (newest === running) return { verdict: "ignored", note: `Teddy is up to date, at ${running}.` };
  return { verdict: "refused", note: `${newest} is older than Teddy's ${running}, so it was not installed.` };
}

async function readBundle(system: SealedSystem, path: string): Promise<Bundle> {
  const info = await system.run("rauc", ["info", "--output-format=json", path]).catch((error) => {
    const cause = "is not signed with this toy's key, or was not copied whole";
    throw new Error(`${basename(path)} ${cause}. ${describeError(error)}`);
  });
  const { version, images } = validate(infoSchema, JSON.parse(info), basename(path));
  return { path, release: version, hasModel: images.some((image) => "model" in image) };
}

async function install(system: SealedSystem, { path, release, hasModel }: Bundle): Promise<UpdateOutcome> {
  const { kept, tried, tries, failure } = await system.record.read();
  const earlierTries = tried === release ? tries : 0;
  if (earlierTries >= MOST_TRIES || (earlierTries > 0 && failure && system.wasRolledBack)) {
    const cause = failure ?? `It did not start in ${MOST_TRIES} tries.`;
    return { verdict: "ignored", note: `${release} was installed, and then undone. ${cause}` };
  }
  try {
    await system.announce("updating", () => system.run("rauc", ["install", path]));
  } catch (error) {
    return {
      verdict: "refused",
      note: `${release} could not be installed. Copy it again. ${describeError(error)}`,
    };
  }
  const trial = spareSlots(kept, hasModel);
  await system.record.change({ trial, untold: "1", tried: release, tries: earlierTries + 1, failure: null });
  return { verdict: "installed", note: `${release} is installed, and has yet to pass its self-test.` };
}

function spareSlots(kept: Slots, hasModel: boolean): Slots {
  const system = kept.startsWith("a") ? "b" : "a";
  return `${system}/${kept.endsWith("a") === hasModel ? "b" : "a"}`;
}
