import { describeError } from "../../common/engine.ts";
import { type EngineApi, LOAD, PING, type Reply, type Request } from "./protocol.ts";

type Methods = Record<string, (...args: readonly unknown[]) => Promise<unknown>>;

/** Makes this process an engine: it loads once, then answers the supervisor's calls one at a time. */
export function serveEngine<Config, Api extends EngineApi<Api>>(
  load: (config: Config) => Promise<Api>,
): void {
  let engine: Methods = {};

  async function answer({ method, args }: Request): Promise<Reply> {
    try {
      if (method === PING) return { result: undefined };
      if (method !== LOAD) return { result: await engine[method]?.(...args) };
      engine = (await load(args[0] as Config)) as unknown as Methods;
      globalThis.gc?.();
      return { result: undefined };
    } catch (error) {
      // After loading, an error's text could quote a child, and faults are logged.
      return { failure: method === LOAD ? describeError(error) : `its ${method} step failed` };
    }
  }

  process.on("message", async (request: Request) => process.send?.(await answer(request), () => {}));
  // An orderly exit aborts if a native thread is busy, and there is nothing to save.
  process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
}
