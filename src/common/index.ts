export { attempt, describeError, systemCode, UserError } from "./errors.ts";
export { decodeText, MEGABYTE, readBytes, readStream, writeAtomically } from "./files.ts";
export { parseJsonLines } from "./json-lines.ts";
export { packagePath } from "./paths.ts";
export { readToml } from "./toml.ts";
export { formatVersion, table, validate } from "./validate.ts";
