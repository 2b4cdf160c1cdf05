import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";

const KILOBYTES = 2_000_000;

/** A USB stick's image, formatted as it comes from the shop, with `files` at its top. */
export function makeStick(folder, ...files) {
  const image = join(mkdtempSync(join(folder, "stick-")), "stick.img");
  execFileSync("/usr/sbin/mkfs.fat", ["-C", "-F", "32", image, String(KILOBYTES)]);
  execFileSync("mcopy", ["-i", image, ...files, "::"]);
  return {
    image,
    /** Empty if there is no such file yet. */
    read(path) {
      try {
        return execFileSync("mtype", ["-i", image, `::${path}`], { encoding: "utf8", stdio: "pipe" });
      } catch {
        return "";
      }
    },
  };
}
