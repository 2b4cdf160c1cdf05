import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { attempt, runProgram, UserError } from "../common/index.ts";

/** A toy does not know the date, and is never given a new key for being old. */
const DAYS_VALID = 100 * 365;

/** The maker's own. Only the certificate goes into a toy. */
export interface UpdateKey {
  readonly key: string;
  readonly certificate: string;
}

function filesIn(folder: string): UpdateKey {
  return { key: resolve(folder, "key.pem"), certificate: resolve(folder, "certificate.pem") };
}

export function findKey(folder: string): UpdateKey {
  const missing = Object.values(filesIn(folder)).find((path) => !existsSync(path));
  if (!missing) return filesIn(folder);
  throw new UserError(
    `There is no ${missing}. Give --key the folder of the key that the toy's image was built with.`,
  );
}

/** False if the folder is already there, since a key is never replaced. */
export async function makeKey(folder: string): Promise<boolean> {
  if (existsSync(folder)) return false;
  await attempt(`make a key in ${folder}`, async () => {
    await mkdir(dirname(folder), { recursive: true });
    const draft = await mkdtemp(join(dirname(folder), ".key-"));
    const { key, certificate } = filesIn(draft);
    await runProgram("openssl", [
      ...["req", "-x509", "-newkey", "rsa:3072", "-nodes", "-days", String(DAYS_VALID)],
      ...["-subj", "/CN=Teddy updates", "-keyout", key, "-out", certificate],
    ]);
    await rename(draft, folder);
  });
  return true;
}
