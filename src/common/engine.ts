// For an engine's subprocess, in place of index.ts, whose other imports would cost each one 25 MB.
export { describeError, systemCode } from "./errors.ts";
export { sha256Of } from "./hash.ts";
