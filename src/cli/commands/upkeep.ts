import { runProgram } from "../../common/index.ts";
import { Board, judgeTrial, Seal, serveSticks } from "../../sealed/index.ts";
import { tell } from "../output.ts";

export async function sticks(): Promise<void> {
  await serveSticks(new Board(runProgram, tell), (await Seal.require()).release);
}

export async function trial(): Promise<void> {
  await Seal.require();
  await judgeTrial(new Board(runProgram, tell));
}
