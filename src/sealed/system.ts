import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { describeError, type RunProgram, validate } from "../common/index.ts";
import type { Announcement } from "./announcements.ts";
import { BootRecord, type Slots, slotsSchema } from "./boot-record.ts";

/** The sealed system, as root sees it. Whatever speaks, or reads a request, is a service with no privileges. */
export class SealedSystem {
  readonly run: RunProgram;
  readonly record: BootRecord;
  readonly log: (line: string) => void;
  readonly #root: string;

  constructor(run: RunProgram, log: (line: string) => void, root = "") {
    this.run = run;
    this.record = new BootRecord(run);
    this.log = log;
    this.#root = root;
  }

  path(absolute: string): string {
    return `${this.#root}${absolute}`;
  }

  /** This start followed a trial that was not kept. */
  get wasRolledBack(): boolean {
    return existsSync(this.path("/run/teddy/start/rolled-back"));
  }

  async slots(): Promise<Slots> {
    return validate(slotsSchema, (await readFile(this.path("/run/teddy/slots"), "utf8")).trim(), "The slots");
  }

  /** Stops any conversation and says `announcement`, which the button then repeats until `work` is done. */
  async announce(announcement: Announcement, work?: () => Promise<unknown>): Promise<void> {
    const notice = (verb: string): Promise<unknown> =>
      this.run("systemctl", [verb, `teddy-notice@${announcement}`]).catch((error) =>
        this.log(describeError(error)),
      );
    await notice("start");
    try {
      await work?.();
    } finally {
      await notice("stop");
    }
  }
}
