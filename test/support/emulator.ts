import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { offsetOf } from "../../src/firmware-image/card.ts";
import { fromPcm, toPcm } from "../../src/speech/audio/samples.ts";

const VOICE_RATE = 22_050;

/** How mtools names a FAT partition of a card's image. */
export const fatOf = (card, partition) => `${card}@@${offsetOf(partition)}`;

/** The qemu board, with no network device. It is driven as a toy is: by its switch, button, microphone and USB port. */
export class Emulator {
  #folder;
  #card;
  #qemu;
  #ended;
  #sockets = {};
  #console = "";
  #read = 0;
  #sound = [];

  #options;

  /** `options` are more of QEMU's. */
  constructor(folder, card, options = []) {
    this.#options = options;
    this.#folder = folder;
    this.#card = card;
  }

  /** All that the board has logged since it was last switched on. */
  get console() {
    return this.#console;
  }

  /** `stick` is the image of one that is already plugged in. */
  async switchOn({ stick } = {}) {
    const file = (name) => join(this.#folder, name);
    const boot = ["kernel8.img", "starter.img", "cmdline.txt"].map((name) => `::${name}`);
    execFileSync("mcopy", ["-o", "-i", fatOf(this.#card, "boot"), ...boot, this.#folder]);
    const connections = ["control", "microphone", "speaker"].map((name) => this.#accept(name, file(name)));
    const port = (name) => ["-device", `virtserialport,chardev=${name},name=${name}`];
    [this.#console, this.#read, this.#sound] = ["", 0, []];
    this.#qemu = spawn("qemu-system-aarch64", [
      ...["-M", "virt", "-cpu", "cortex-a76", "-smp", "1", "-m", "4096", "-nodefaults", "-nic", "none"],
      ...["-display", "none", "-serial", "stdio", "-mon", "control,mode=control"],
      ...["-kernel", file("kernel8.img"), "-initrd", file("starter.img")],
      ...["-append", readFileSync(file("cmdline.txt"), "utf8").trim()],
      ...["-drive", `if=virtio,format=raw,file=${this.#card}`],
      ...Object.keys(this.#sockets).flatMap((name) => ["-chardev", `socket,id=${name},path=${file(name)}`]),
      ...["i6300esb", "qemu-xhci", "virtio-keyboard-pci", "virtio-serial-pci"].flatMap((name) => [
        "-device",
        name,
      ]),
      ...[...port("microphone"), ...port("speaker"), ...this.#options],
    ]);
    this.#ended = once(this.#qemu, "close");
    for (const stream of [this.#qemu.stdout, this.#qemu.stderr]) stream.on("data", (text) => this.#log(text));
    await Promise.race([Promise.all(connections), this.#ended]);
    this.#sockets.speaker?.on("data", (bytes) => this.#sound.push(bytes));
    this.#sockets.control?.resume();
    this.#ask("qmp_capabilities");
    if (stick) this.plugIn(stick);
  }

  /** Whatever the board has not yet written is lost. */
  async cutPower() {
    this.#qemu?.kill("SIGKILL");
    await this.#ended;
  }

  /** Resolves when the board has switched itself off. */
  async off() {
    await this.#ended;
  }

  /** Resolves to the next text on the console that matches. */
  async logs(pattern) {
    for (;;) {
      const hasEnded = this.#qemu.exitCode !== null || this.#qemu.signalCode !== null;
      await delay(100);
      const found = this.#console.slice(this.#read).match(pattern);
      if (found) {
        this.#read += found.index + found[0].length;
        return found[0];
      }
      if (hasEnded)
        throw new Error(`The board stopped before it logged ${pattern}:\n${this.#console.slice(-2000)}`);
    }
  }

  setButton(down) {
    const key = { type: "qcode", data: "spc" };
    this.#ask("input-send-event", { events: [{ type: "key", data: { down, key } }] });
  }

  async tap() {
    this.setButton(true);
    await delay(100);
    this.setButton(false);
  }

  plugIn(stick) {
    this.#ask("blockdev-add", { "node-name": "stick", driver: "file", filename: stick });
    this.#ask("device_add", { driver: "usb-storage", id: "stick", drive: "stick", removable: true });
  }

  unplug() {
    this.#ask("device_del", { id: "stick" });
  }

  /** `samples` are at the hearing rate. */
  speak(samples) {
    this.#sockets.microphone.write(new Uint8Array(toPcm(samples).buffer));
  }

  /** What the speaker has played since this was last called. */
  takeSound() {
    const bytes = Buffer.concat(this.#sound);
    const whole = bytes.length - (bytes.length % 2);
    this.#sound = [bytes.subarray(whole)];
    return {
      samples: fromPcm(new Int16Array(Uint8Array.from(bytes.subarray(0, whole)).buffer)),
      sampleRate: VOICE_RATE,
    };
  }

  /** Goes into the console's file, but is no part of `console`. */
  note(text) {
    appendFileSync(join(this.#folder, "console.log"), `(${new Date().toISOString()} ${text})\n`);
  }

  #accept(name, path) {
    this.#sockets[name] = undefined;
    const server = createServer().listen(path);
    return once(server, "connection").then(([socket]) => {
      server.close();
      this.#sockets[name] = socket.on("error", () => {});
    });
  }

  #ask(execute, args = {}) {
    this.#sockets.control?.write(`${JSON.stringify({ execute, arguments: args })}\n`);
  }

  #log(text) {
    this.#console += text;
    appendFileSync(join(this.#folder, "console.log"), text);
  }
}
