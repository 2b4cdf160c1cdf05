import { uptime } from "node:os";
import { runProgram } from "../../common/index.ts";
import { judgeTrial, Seal, SealedSystem, serveSticks } from "../../sealed/index.ts";
import { tell } from "../output.ts";

/** A stick that was left in is found long before this. */
const PLUGGED_IN_BY_HAND_SECONDS = 600;

export async function sticks(): Promise<void> {
  const seal = await Seal.require();
  if (uptime() > PLUGGED_IN_BY_HAND_SECONDS) await seal.forgetRestart();
  await serveSticks(new SealedSystem(runProgram, tell), seal.release);
}

export async function trial(): Promise<void> {
  await Seal.require();
  await judgeTrial(new SealedSystem(runProgram, tell));
}
