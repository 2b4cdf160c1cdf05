import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { decodeText, UserError, writeAtomically } from "../../common/index.ts";
import { DEFAULT_SETTINGS, readSettings, type Settings } from "./settings.ts";

export interface SettingsTrial {
  /** Why these are not the file's own settings. */
  readonly mistake?: UserError | undefined;
  /** To be called once the toy has started with them. */
  onStarted(): Promise<void>;
}

/**
 * A toy has nowhere to show an error, and must not fall silent over one. So `run` gets the file's settings, and if
 * it cannot start with those, the last that it could, and then the defaults.
 */
export async function withLastGood<T>(
  path: string,
  copyPath: string,
  run: (settings: Settings, trial: SettingsTrial) => Promise<T>,
): Promise<T> {
  const lastGood = async (): Promise<Candidate> => ({
    settings: await readSettings(copyPath, dirname(path)),
  });
  const hasFile = existsSync(path) || existsSync(copyPath);
  let mistake: UserError | undefined;
  let hasStarted = false;
  const runWith = ({ settings, bytes }: Candidate): Promise<T> => {
    const onStarted = async (): Promise<void> => {
      hasStarted = true;
      if (bytes) await keepCopy(bytes, copyPath);
    };
    return run(settings, { mistake, onStarted });
  };
  for (const candidate of hasFile ? [() => fromFile(path), lastGood] : []) {
    try {
      return await runWith(await candidate());
    } catch (error) {
      if (hasStarted || !(error instanceof UserError)) throw error;
      mistake ??= error;
    }
  }
  return runWith({ settings: DEFAULT_SETTINGS });
}

interface Candidate {
  readonly settings: Settings;
  readonly bytes?: Buffer;
}

async function fromFile(path: string): Promise<Candidate> {
  const settings = await readSettings(path);
  const bytes = await readFile(path);
  // A card that is pulled out too soon leaves one. It would read as the defaults, with no emergency number.
  if (decodeText(bytes).trim() === "") throw new UserError(`${path} is empty.`);
  return { settings, bytes };
}

/** On a full or read-only disk the good settings still apply. */
async function keepCopy(bytes: Buffer, path: string): Promise<void> {
  const copy = await readFile(path).catch(() => undefined);
  if (!copy?.equals(bytes)) await writeAtomically(path, bytes).catch(() => {});
}
