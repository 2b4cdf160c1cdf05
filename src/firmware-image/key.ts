import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { resolve } from "node:path";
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

/** False if the folder has a key or a certificate, since neither is ever replaced. */
export async function makeKey(folder: string): Promise<boolean> {
  const files = filesIn(folder);
  if (Object.values(files).some(existsSync)) return false;
  await attempt(`make a key in ${folder}`, async () => {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await runProgram("openssl", [
      ...["req", "-x509", "-newkey", "rsa:3072", "-nodes", "-days", String(DAYS_VALID)],
      ...["-subj", "/CN=Teddy updates", "-keyout", files.key, "-out", files.certificate],
    ]);
  });
  return true;
}
