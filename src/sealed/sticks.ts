import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { describeError } from "../common/index.ts";
import type { Board } from "./board.ts";
import { leaveNote, survey } from "./stick-files.ts";
import { installNewest } from "./updates.ts";

/** udev links each FAT or exFAT file system on USB here. */
const DEVICES = "/dev/teddy/sticks";
const STICK = "/media/stick";
const MOUNT_OPTIONS = "ro,noexec,nosuid,nodev,uid=teddy,gid=teddy";

/** Does what each stick asks. One that asks nothing is not written to, and a conversation goes on. */
export async function serveSticks(board: Board, running: string): Promise<void> {
  const served = new Set<string>();
  for (;;) {
    const device = (await readdir(board.path(DEVICES)).catch(() => [])).find((name) => !served.has(name));
    if (device === undefined) return;
    served.add(device);
    const next = await serve(board, running, join(DEVICES, device)).catch((error) =>
      board.log(describeError(error)),
    );
    if (next === "restart") return void (await board.run("systemctl", ["reboot"]));
  }
}

async function serve(board: Board, running: string, device: string): Promise<"restart" | undefined> {
  const stick = board.path(STICK);
  await board.run("mount", ["-t", "vfat,exfat", "-o", MOUNT_OPTIONS, device, stick]);
  try {
    const { bundles, request, unfinished } = await survey(stick);
    if (bundles.length > 0 && (await update(board, running, bundles))) return "restart";
    if (request === undefined && unfinished.length === 0) return undefined;
    await allowWriting(board);
    await board.run("systemctl", ["start", "teddy-request"]);
    return undefined;
  } finally {
    await board.run("umount", ["--lazy", stick]);
    board.log("The stick can be taken out.");
  }
}

/** True if one was installed. */
async function update(board: Board, running: string, bundles: readonly string[]): Promise<boolean> {
  const { verdict, note } = await installNewest(board, running, bundles);
  board.log(note);
  // A stick that is full or locked still updates the toy.
  await allowWriting(board)
    .then(() => leaveNote(board.path(STICK), note))
    .catch((error) => board.log(describeError(error)));
  if (verdict === "refused") await board.announce("update-refused");
  return verdict === "installed";
}

function allowWriting(board: Board): Promise<string> {
  return board.run("mount", ["-o", "remount,rw", board.path(STICK)]);
}
