import { serveEngine } from "../../models/engine.ts";
import { adaptPorcupine, type PorcupineClass, type PorcupineConfig } from "./porcupine.ts";

const PACKAGE = "@picovoice/porcupine-node";

serveEngine(async (config: PorcupineConfig) => {
  const { Porcupine }: { Porcupine: PorcupineClass } = await import(PACKAGE).catch((cause) => {
    throw new Error(`it is not installed. Beside Teddy, run: npm install ${PACKAGE}`, { cause });
  });
  return adaptPorcupine(Porcupine, config);
});
