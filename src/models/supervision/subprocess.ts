import { type ChildProcess, spawn } from "node:child_process";
import type { Reply, Request } from "./protocol.ts";

/** A core dump would put a child's words on the disk. */
const WITHOUT_CORE_DUMPS = ["-c", 'ulimit -c 0 && exec "$@"', "sh"];

/** An engine makes little garbage, and what it leaves after loading is collected at once. */
const LEAN_NODE = ["--max-semi-space-size=1", "--expose-gc"];

/** glibc then hands a large block back as soon as it is freed. Huge pages make the next one quick to get. */
const LEAN_MALLOC = "glibc.malloc.arena_max=1:glibc.malloc.mmap_threshold=131072:glibc.malloc.hugetlb=1";

const living = new Set<ChildProcess>();
// A hung engine cannot notice that the main process has gone.
process.on("exit", () => {
  for (const child of living) child.kill("SIGKILL");
});

/** One life of an engine's process. It has one request in flight, and once it is dead nothing it says is heard. */
export class Subprocess {
  /** Resolves when the process is really gone and its memory is free. */
  readonly ended: Promise<void>;
  readonly #child: ChildProcess;
  #settle: ((reply: Reply) => void) | undefined;
  #causeOfDeath: string | undefined;

  constructor(entry: string) {
    this.#child = spawn("/bin/sh", [...WITHOUT_CORE_DUMPS, process.execPath, ...LEAN_NODE, entry], {
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      serialization: "advanced",
      // Ctrl-C then reaches only the main process, which stops the engines in order.
      detached: true,
      env: { ...process.env, ORT_DISABLE_TELEMETRY: "1", GLIBC_TUNABLES: LEAN_MALLOC },
    });
    living.add(this.#child);
    this.#child.on("message", (reply: Reply) => this.#settle?.(reply));
    this.#child.on("error", () => this.kill("it could not be reached"));
    this.ended = new Promise((resolve) => {
      this.#child.once("close", (code, signal) => {
        living.delete(this.#child);
        this.kill(`it stopped with ${signal ?? `status ${code}`}`);
        resolve();
      });
    });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  get isAlive(): boolean {
    return this.#causeOfDeath === undefined;
  }

  /** A missed deadline kills the process, since a running native call cannot be interrupted. */
  async ask(request: Request, deadlineMs: number): Promise<Reply> {
    if (this.#causeOfDeath) return { failure: this.#causeOfDeath };
    const timer = setTimeout(() => this.kill(`it gave no answer in ${deadlineMs / 1000} s`), deadlineMs);
    try {
      return await new Promise<Reply>((resolve) => {
        this.#settle = resolve;
        this.#child.send(request);
      });
    } finally {
      clearTimeout(timer);
    }
  }

  kill(cause: string): void {
    this.#causeOfDeath ??= cause;
    this.#settle?.({ failure: this.#causeOfDeath });
    this.#child.kill("SIGKILL");
  }
}
