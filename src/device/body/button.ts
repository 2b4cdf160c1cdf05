import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, constants, openSync } from "node:fs";
import { describeError, UserError } from "../../common/index.ts";

/** The kernel's `input_event` on a 64-bit system: the time, then these. */
const EVENT = { bytes: 24, typeAt: 16, valueAt: 20 };
const KEY = { type: 1, up: 0, down: 1 };
/**
 * Node cannot wait on a device. A read that blocks in its thread pool would keep it from exiting, and polling would
 * keep a sleeping toy warm. So `cat` waits, and dies when Teddy does.
 */
const READER = ["setpriv", ["--pdeathsig", "KILL", "cat"]] as const;
const RETRY_MS = 1000;

export interface ButtonListener {
  press(): void;
  release(): void;
}

/** Follows every key of an evdev device, which may come and go. */
export class Button {
  readonly #device: string;
  readonly #listener: ButtonListener;
  readonly #onLost: (error: Error) => void;
  #reader: ChildProcess | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isMissing = false;

  constructor(device: string, listener: ButtonListener, onLost: (error: Error) => void) {
    this.#device = device;
    this.#listener = listener;
    this.#onLost = onLost;
    this.#open();
  }

  get isMissing(): boolean {
    return this.#isMissing;
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#reader?.removeAllListeners("close").kill("SIGKILL");
  }

  #open(): void {
    let descriptor: number | undefined;
    try {
      descriptor = openSync(this.#device, constants.O_RDONLY | constants.O_NONBLOCK);
      // Detached, so that Ctrl-C is not taken for a lost button.
      this.#follow(spawn(...READER, { stdio: [descriptor, "pipe", "ignore"], detached: true }));
    } catch (error) {
      this.#lose(describeError(error));
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }

  #follow(reader: ChildProcess): void {
    let [unread, cause] = [Buffer.alloc(0), "it has gone, or is not an input device"];
    this.#reader = reader;
    // A reader that has lasted this long has found its device.
    this.#timer = setTimeout(() => {
      this.#isMissing = false;
    }, RETRY_MS);
    reader.on("error", () => {
      cause = "setpriv, from util-linux, is not installed";
    });
    reader.on("close", () => this.#lose(cause));
    reader.stdout?.on("data", (chunk: Buffer) => {
      for (
        unread = Buffer.concat([unread, chunk]);
        unread.length >= EVENT.bytes;
        unread = unread.subarray(EVENT.bytes)
      )
        this.#tell(unread.readUInt16LE(EVENT.typeAt), unread.readInt32LE(EVENT.valueAt));
    });
  }

  #tell(type: number, value: number): void {
    if (type === KEY.type && value === KEY.down) this.#listener.press();
    if (type === KEY.type && value === KEY.up) this.#listener.release();
  }

  #lose(cause: string): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#open(), RETRY_MS);
    if (this.#isMissing) return;
    this.#isMissing = true;
    this.#listener.release();
    this.#onLost(new UserError(`Cannot read the button at ${this.#device}: ${cause}.`));
  }
}
