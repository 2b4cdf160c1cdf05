import { Safety } from "../../src/safety/index.ts";

/** The shipped rules and scripts. */
export function loadSafety(region = "none") {
  return Safety.load(region);
}
