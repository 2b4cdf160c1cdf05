import { execFileSync } from "node:child_process";

/** Engines and the command run from dist/, so a stale build would test old code. */
export function setup() {
  execFileSync("npm", ["run", "--silent", "build"], { stdio: "inherit" });
}
