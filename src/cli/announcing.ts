import type { SettingsTrial } from "../device/index.ts";
import { Announcer, Seal } from "../sealed/index.ts";
import { tell } from "./output.ts";
import { Setup, type SetupOptions } from "./setup.ts";

export interface Upkeep {
  readonly announcer: Announcer;
  readonly seal: Seal;
  readonly setup: Setup;
  readonly mistake: SettingsTrial["mistake"];
}

/** Lends `work` the sealed toy's announcer, on the settings that the toy itself would use. */
export async function withAnnouncer(
  options: SetupOptions,
  work: (upkeep: Upkeep) => Promise<void>,
): Promise<void> {
  const seal = await Seal.require();
  const { setup, mistake } = await Setup.forToy(options, async (setup, { mistake }) => ({ setup, mistake }));
  const announcer = new Announcer(seal, setup.settings, ({ message }) => tell(message));
  await work({ announcer, seal, setup, mistake }).finally(() => announcer.close());
}
