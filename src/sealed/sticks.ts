import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { describeError } from "../common/index.ts";
import { leaveNote, survey } from "./stick-files.ts";
import type { SealedSystem } from "./system.ts";
import { installNewest } from "./updates.ts";

/** udev links each FAT or exFAT file system on USB here. */
const DEVICES = "/dev/teddy/sticks";
const STICK = "/media/stick";
/** With dirsync, a file that has been renamed into place is there, even if the stick is then pulled. */
const MOUNT_OPTIONS = "noexec,nosuid,nodev,dirsync,uid=teddy,gid=teddy";

/** Does what each stick asks. One that asks nothing stops no conversation. */
export async function serveSticks(system: SealedSystem, running: string): Promise<void> {
  const served = new Set<string>();
  for (;;) {
    const device = (await readdir(system.path(DEVICES)).catch(() => [])).find((name) => !served.has(name));
    if (device === undefined) return;
    served.add(device);
    const next = await serve(system, running, join(DEVICES, device)).catch((error) =>
      system.log(describeError(error)),
    );
    if (next === "restart") return void (await system.run("systemctl", ["reboot"]));
  }
}

async function serve(system: SealedSystem, running: string, device: string): Promise<"restart" | undefined> {
  const stick = system.path(STICK);
  await system.run("mount", ["-t", "vfat,exfat", "-o", MOUNT_OPTIONS, device, stick]);
  try {
    const { bundles, request, unfinished } = await survey(stick);
    if (bundles.length > 0 && (await update(system, running, bundles))) return "restart";
    if (request !== undefined || unfinished.length > 0)
      await system.run("systemctl", ["start", "teddy-request"]);
    return undefined;
  } finally {
    await system.run("umount", ["--lazy", stick]);
    system.log("The stick can be taken out.");
  }
}

/** True if one was installed. */
async function update(system: SealedSystem, running: string, bundles: readonly string[]): Promise<boolean> {
  const { verdict, note } = await installNewest(system, running, bundles);
  system.log(note);
  // A stick that is full or locked still updates the toy.
  await leaveNote(system.path(STICK), note).catch((error) => system.log(describeError(error)));
  if (verdict === "refused") await system.announce("update-refused");
  return verdict === "installed";
}
