import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Button, partPaths, type Settings } from "../device/index.ts";
import { filtered, openSystemSink, readAudio, Speaker, volumeControl } from "../speech/index.ts";
import { ANNOUNCEMENTS, type Announcement } from "./announcements.ts";
import type { Seal } from "./seal.ts";

/** A USB speaker that has just been opened loses its first word. */
const WAKE_SPEAKER_MS = 500;
/** Early in a start, the sound card's driver may still be loading. */
const TRIES = 10;
/** Said even by a toy that is keeping silent. */
const WARNINGS: readonly Announcement[] = ["hot", "too-hot"];

/**
 * The toy's mouth while it is busy with its upkeep. It has no voice and takes no text: it plays scripts that the
 * build recorded, so nothing on a stick can make it say anything else.
 */
export class Announcer {
  readonly #seal: Seal;
  readonly #settings: Settings;
  readonly #onTrouble: (error: Error) => void;
  readonly #button: Button | undefined;
  #latest: Announcement | undefined;
  #playing: Promise<void> = Promise.resolve();
  #waiting = 0;
  #isSilent: boolean;

  constructor(seal: Seal, settings: Settings, onTrouble: (error: Error) => void) {
    this.#seal = seal;
    this.#settings = settings;
    this.#onTrouble = onTrouble;
    this.#isSilent = seal.wasRestarted;
    const { button } = partPaths(settings.body, true);
    const listener = { press: () => this.#repeat(), release: () => {} };
    this.#button = button ? new Button(button, listener, onTrouble) : undefined;
  }

  /** Resolves when it has been heard. A broken speaker stops no work. */
  say(announcement: Announcement): Promise<void> {
    this.#latest = announcement;
    if (this.#isSilent && !WARNINGS.includes(announcement)) return this.#playing;
    this.#waiting++;
    this.#playing = this.#playing
      .then(() => this.#play(announcement))
      .catch(this.#onTrouble)
      .finally(() => this.#waiting--);
    return this.#playing;
  }

  async close(): Promise<void> {
    this.#button?.close();
    await this.#playing;
  }

  /** A child who presses the button is told that Teddy is busy, and where to get help. */
  #repeat(): void {
    this.#isSilent = false;
    if (this.#latest && this.#waiting === 0) void this.say(this.#latest);
  }

  async #play(announcement: Announcement): Promise<void> {
    const { audio, volume } = this.#settings;
    const file = join(this.#seal.path("announcements"), `${ANNOUNCEMENTS[announcement]}.wav`);
    const { samples, sampleRate } = await readAudio(file);
    for (let tries = 1; ; tries++) {
      const speaker = new Speaker(filtered(openSystemSink(sampleRate, audio.speaker), volumeControl(volume)));
      await delay(WAKE_SPEAKER_MS);
      const ending = await Promise.race([speaker.play(samples).finished, speaker.failure]);
      await speaker.close();
      if (!(ending instanceof Error)) return;
      if (tries === TRIES) throw ending;
    }
  }
}
