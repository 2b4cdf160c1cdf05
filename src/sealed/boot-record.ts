import { z } from "zod";
import { type RunProgram, validate } from "../common/index.ts";

/** The system's slot, and the language model's. */
export const slotsSchema = z.templateLiteral([z.enum(["a", "b"]), "/", z.enum(["a", "b"])]);
export type Slots = z.infer<typeof slotsSchema>;

const recordSchema = z.object({
  kept: slotsSchema,
  /** For the next start only. */
  trial: slotsSchema.optional(),
  /** Set until somebody has been told how the trial ended. */
  untold: z.literal("1").optional(),
  /** The release that was last put on trial and not kept, how often, and why it failed if that is known. */
  tried: z.string().optional(),
  tries: z.coerce.number().default(0),
  failure: z.string().optional(),
});
export type BootFacts = z.infer<typeof recordSchema>;

/** A new card's record is blank, and reads as this file. */
const FIRST_RECORD = ["--defenv", "/etc/first-record"];

/** What the starter reads to choose the slots. A change to it is whole or absent, even if the power is cut. */
export class BootRecord {
  readonly #run: RunProgram;

  constructor(run: RunProgram) {
    this.#run = run;
  }

  async read(): Promise<BootFacts> {
    const lines = (await this.#run("fw_printenv", FIRST_RECORD)).matchAll(/^(\w+)=(.+)$/gm);
    const entries = [...lines].map(([, name, value]) => [name, value]);
    return validate(recordSchema, Object.fromEntries(entries), "The boot record");
  }

  /** Null removes a fact. */
  async change(changes: { readonly [Name in keyof BootFacts]?: BootFacts[Name] | null }): Promise<void> {
    const pairs = Object.entries(changes).flatMap(([name, value]) => [name, String(value ?? "")]);
    await this.#run("fw_setenv", [...FIRST_RECORD, "--", ...pairs]);
  }
}
