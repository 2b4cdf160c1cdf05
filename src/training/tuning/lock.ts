import { once } from "node:events";
import { rm } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { attempt, sha256Of, UserError } from "../../common/index.ts";

/** A local socket, since it is answered only while its owner lives. Such a path must be short. */
function socketFor(trainingFolder: string): string {
  return join(tmpdir(), `teddy-train-${sha256Of(trainingFolder).slice(0, 16)}`);
}

/** The path of the recipe that is being trained, if one is. With "stop", that run then ends. */
export async function askTrainer(
  trainingFolder: string,
  request: "which" | "stop" = "which",
): Promise<string | undefined> {
  const socket = connect(socketFor(trainingFolder)).end(request);
  return (await text(socket).catch(() => "")) || undefined;
}

/** One run at a time, since two would fight over the same memory and cores. It is held until the process ends. */
export async function lockTrainer(
  trainingFolder: string,
  recipePath: string,
  onStop: () => void,
): Promise<void> {
  const running = await askTrainer(trainingFolder);
  if (running) throw new UserError(`${running} is being trained. Wait for it, or stop it first.`);
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    socket
      .on("error", () => {})
      .on("data", (request) => socket.end(recipePath, () => String(request) === "stop" && onStop()));
  });
  await attempt("lock the trainer", async () => {
    await rm(socketFor(trainingFolder), { force: true });
    await once(server.listen(socketFor(trainingFolder)).unref(), "listening");
  });
}
