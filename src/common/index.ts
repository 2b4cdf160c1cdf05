export { Chance } from "./chance.ts";
export { alignColumns, asOneLine } from "./columns.ts";
export { counted } from "./counted.ts";
export { attempt, describeError, systemCode, UserError } from "./errors.ts";
export {
  decodeText,
  formatBytes,
  MEGABYTE,
  readBytes,
  readStream,
  requireWritable,
  writeAtomically,
} from "./files.ts";
export { sha256Of } from "./hash.ts";
export { parseJsonLines } from "./json-lines.ts";
export { packagePath, teddyVersion } from "./paths.ts";
export { type RunProgram, runProgram } from "./programs.ts";
export { formatRate, type Rate, rateOf, upperBound } from "./rate.ts";
export { formatSheet, parseSheet } from "./sheets.ts";
export { readToml, tomlIn } from "./toml.ts";
export { readTomlFolder } from "./toml-folder.ts";
export { formatVersion, table, validate } from "./validate.ts";
