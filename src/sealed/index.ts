export { ANNOUNCEMENTS, type Announcement } from "./announcements.ts";
export { Announcer } from "./announcer.ts";
export { inspectSeal } from "./inspection.ts";
export { TooHot } from "./invigilator.ts";
export { releaseAt } from "./release.ts";
export type { Ending, RequestParts } from "./requests.ts";
export { SEALED, Seal, type SealLabel } from "./seal.ts";
export { refuseUnsealed } from "./settings.ts";
export { serveSticks } from "./sticks.ts";
export { SealedSystem } from "./system.ts";
export { judgeTrial } from "./trial.ts";

/** Loaded on use, since it brings the whole battery with it, and every start of the toy reads this file. */
export const serveRequests: typeof import("./requests.ts").serveRequests = async (...args) =>
  (await import("./requests.ts")).serveRequests(...args);
