import { describe, expect, it, onTestFinished, vi } from "vitest";
import { packagePath } from "../../src/common/index.ts";
import { EngineFault, Scheduler, Supervisor } from "../../src/models/index.ts";
import { start } from "../support/teddy.ts";

const AMPLE_MS = 20_000;
const SPEC = {
  name: "the toy engine",
  entry: packagePath("test/support/unruly-engine.mjs"),
  loadDeadlineMs: AMPLE_MS,
};

function startEngine(config = {}) {
  const supervisor = new Supervisor();
  onTestFinished(() => supervisor.stop());
  return supervisor.start({ ...SPEC, config });
}

describe("the supervisor", () => {
  it("answers calls in order, in another process, with telemetry off", async () => {
    const engine = await startEngine();
    const values = [Float32Array.of(0.5), "two", 3];
    expect(await Promise.all(values.map((value) => engine.call("echo", [value], AMPLE_MS)))).toEqual(values);
    expect(engine.pid).not.toBe(process.pid);
    expect(await engine.call("environment", ["ORT_DISABLE_TELEMETRY"], AMPLE_MS)).toBe("1");
  });

  it.each([
    ["hang", 200, /no answer in 0.2 s/],
    ["crash", AMPLE_MS, /stopped with SIGABRT/],
  ])(
    "replaces an engine after a %s, and the next call gets its own answer",
    async (method, deadline, cause) => {
      const engine = await startEngine();
      const first = engine.pid;
      const [failed, next] = [engine.call(method, [], deadline), engine.call("echo", ["next"], AMPLE_MS)];
      await expect(failed).rejects.toThrow(cause);
      expect(await next).toBe("next");
      expect(engine.pid).not.toBe(first);
    },
  );

  it("stretches a deadline by its patience", async () => {
    const supervisor = new Supervisor({ patience: 3 });
    onTestFinished(() => supervisor.stop());
    const engine = await supervisor.start({ ...SPEC, config: {} });
    await expect(engine.call("hang", [], 100)).rejects.toThrow("no answer in 0.3 s");
  });

  it("finds an engine that froze while idle, and replaces it", async () => {
    const supervisor = new Supervisor({ longestCallMs: 1000 });
    onTestFinished(() => supervisor.stop());
    process.kill((await supervisor.start({ ...SPEC, config: {} })).pid, "SIGSTOP");
    expect(await supervisor.checkHealth()).toMatchObject([{ message: expect.stringMatching(/no answer/) }]);
    expect(await supervisor.checkHealth()).toEqual([]);
  });

  it("keeps what an engine was given out of its fault", async () => {
    const fault = await (await startEngine())
      .call("fail", ["my private words"], AMPLE_MS)
      .catch((error) => error);
    expect(fault).toBeInstanceOf(EngineFault);
    expect(fault.message).toBe("A fault in the toy engine: its fail step failed.");
  });

  it("says why an engine did not load", async () => {
    await expect(startEngine({ refusal: "it is damaged" })).rejects.toThrow(
      "Cannot load the toy engine: it is damaged.",
    );
  });

  it("leaves no engine behind when the main process is killed", async () => {
    const script = `
      const { Supervisor } = await import(${JSON.stringify(packagePath("dist/models/index.js"))});
      console.log((await new Supervisor().start(${JSON.stringify({ ...SPEC, config: {} })})).pid);`;
    const main = start([process.execPath, "--input-type=module", "-e", script]);
    await vi.waitFor(() => expect(main.output.stdout).toMatch(/\n/), AMPLE_MS);
    main.child.kill("SIGKILL");
    // An orphan that nothing has reaped yet shows as Z.
    const stateOf = async (pid) => (await start(["ps", "-o", "stat=", "-p", pid]).ended).stdout;
    await vi.waitFor(
      async () => expect(await stateOf(main.output.stdout.trim())).toMatch(/^(Z|$)/),
      AMPLE_MS,
    );
  });
});

describe("the scheduler", () => {
  async function orderOfStarts(cores) {
    const scheduler = new Scheduler(cores);
    const log = [];
    const batch = (engine) =>
      scheduler.run(engine, async () => {
        log.push(engine);
        await new Promise(setImmediate);
        log.push("done");
      });
    await Promise.all([batch("language"), batch("transcriber"), batch("voice")]);
    return log.join(" ");
  }

  it("gives two cores to one engine at a time, the voice first", async () => {
    expect(await orderOfStarts(2)).toBe("language done voice done transcriber done");
  });

  it("takes the cores back from a batch that has hung", async () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const [scheduler, transcribe] = [new Scheduler(2), vi.fn()];
    void scheduler.run("language", () => new Promise(() => {}));
    void scheduler.run("transcriber", transcribe);
    await vi.advanceTimersByTimeAsync(5000);
    expect(transcribe).toHaveBeenCalled();
  });

  it("runs the voice beside the model on four", async () => {
    expect(new Scheduler(4).threads).toEqual({ language: 3, transcriber: 3, voice: 1 });
    expect(await orderOfStarts(4)).toMatch(/^language voice done/);
  });
});
