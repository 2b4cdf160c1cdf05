import { runProgram } from "../../common/index.ts";
import { judgeTrial, Seal, SealedSystem, serveSticks } from "../../sealed/index.ts";
import { tell } from "../output.ts";

export async function sticks(): Promise<void> {
  await serveSticks(new SealedSystem(runProgram, tell), (await Seal.require()).release);
}

export async function trial(): Promise<void> {
  await Seal.require();
  await judgeTrial(new SealedSystem(runProgram, tell));
}
