import { checksFor, runChecks } from "../checks.ts";
import { Setup, type SetupOptions } from "../setup.ts";

export async function doctor(options: SetupOptions & { readonly toy?: boolean }): Promise<void> {
  const setup = await Setup.load(options);
  await runChecks(checksFor(setup, options.toy ?? false), setup);
}
