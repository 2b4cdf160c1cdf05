import { setTimeout as delay } from "node:timers/promises";
import { UserError } from "../common/index.ts";
import { COOL, type Heat, heatAfter, type Vitals } from "../device/index.ts";
import type { Announcement } from "./announcements.ts";

const MILESTONES: readonly Announcement[] = ["exam", "exam-quarter", "exam-half", "exam-three-quarters"];
/** Reading a long log takes a moment from the model, so it is not done at every round. */
const ROUNDS_A_LOOK = 12;

/** Work that cannot resume would otherwise heat the board and start again for ever. */
const MOST_RESTS_IN_VAIN = 3;

export class TooHot extends Error {
  override readonly name = "TooHot";
}

export interface InvigilatorParts {
  readonly say: (announcement: Announcement) => Promise<void>;
  readonly takeVitals: () => Vitals | undefined;
  readonly roundMs: number;
}

/** Watches over hours of work inside a plush toy: it says how far that has come, and stops it while the board is hot. */
export class Invigilator {
  readonly readings: Vitals[] = [];
  readonly #parts: InvigilatorParts;
  #heat: Heat = COOL;
  #announced: Announcement | undefined;

  constructor(parts: InvigilatorParts) {
    this.#parts = parts;
  }

  /** `work` is begun again after each rest, and must end soon after its signal aborts. */
  async oversee<T>(work: (signal: AbortSignal) => Promise<T>, shareDone: () => Promise<number>): Promise<T> {
    const startedFrom: number[] = [];
    for (;;) {
      await this.#coolDown();
      const share = await shareDone();
      if (startedFrom.filter((earlier) => earlier === share).length === MOST_RESTS_IN_VAIN)
        throw new UserError(
          `The board grew too hot ${MOST_RESTS_IN_VAIN} times with nothing gained. Give it more air.`,
        );
      startedFrom.push(share);
      await this.#announce(share);
      const [rest, ended] = [new AbortController(), new AbortController()];
      const watching = this.#watch(shareDone, ended.signal).finally(() => rest.abort());
      const result = await work(rest.signal).finally(() => ended.abort());
      if ((await watching) === "ended") return result;
    }
  }

  async #watch(shareDone: () => Promise<number>, signal: AbortSignal): Promise<"ended" | "hot"> {
    for (let round = 1; await delay(this.#parts.roundMs, true, { signal }).catch(() => false); round++) {
      if (this.#feel() !== "cool") return "hot";
      if (round % ROUNDS_A_LOOK === 0) await this.#announce(await shareDone());
    }
    return "ended";
  }

  async #coolDown(): Promise<void> {
    if (this.#feel() === "cool") return;
    this.#announced = undefined;
    if (this.#heat.name === "hot") await this.#parts.say("hot");
    while (this.#feel() === "hot") await delay(this.#parts.roundMs);
    if (this.#heat.name === "cool") return;
    await this.#parts.say("too-hot");
    throw new TooHot("The board is too hot, so Teddy stops.");
  }

  #feel(): Heat["name"] {
    const vitals = this.#parts.takeVitals();
    if (vitals) this.readings.push(vitals);
    this.#heat = heatAfter(this.#heat, vitals?.celsius, performance.now());
    return this.#heat.name;
  }

  async #announce(share: number): Promise<void> {
    const milestone = MILESTONES[Math.floor(share * MILESTONES.length)];
    if (!milestone || milestone === this.#announced) return;
    this.#announced = milestone;
    await this.#parts.say(milestone);
  }
}
