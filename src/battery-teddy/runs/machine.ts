import { arch, availableParallelism, cpus, platform, totalmem } from "node:os";
import { counted, formatBytes, teddyVersion } from "../../common/index.ts";
import type { Machine } from "./events.ts";

export function thisMachine(): Machine {
  const cores = availableParallelism();
  const processor = cpus()[0]?.model.trim() ?? "unknown processor";
  const memory = formatBytes(totalmem());
  return {
    hardware: `${processor}, ${counted(cores, "core")}, ${memory}, ${platform()} ${arch()}`,
    teddy: teddyVersion(),
  };
}
