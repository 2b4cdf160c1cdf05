import { chmod, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { attempt, runProgram, UserError } from "../common/index.ts";
import { hashFile } from "../models/index.ts";
import type { Board, Userland } from "./definitions.ts";
import type { Ingredient } from "./ingredients.ts";
import type { Workshop } from "./workshop.ts";

const LIST = "packages.tsv";
const WRITE_LIST = `for deb in "$1"/var/cache/apt/archives/*.deb; do dpkg-deb --show "$deb"; done > "$1/../${LIST}"`;

/** arm64 packages, with all that they depend on, unpacked into one folder. */
export interface Unpacked {
  readonly root: string;
  readonly packages: readonly Ingredient[];
}

/** It needs no privileges and no emulator, since nothing in the packages is run. */
export async function unpack(
  shop: Workshop,
  name: string,
  debian: Userland["debian"],
  { packages, archive }: Pick<Board, "packages" | "archive">,
): Promise<Unpacked> {
  // The day is among the inputs so that Debian's security fixes are picked up.
  const inputs = [debian, packages, archive, new Date().toISOString().slice(0, 10)];
  const folder = await shop.kept(name, `fetch the packages for the ${name}`, inputs, async (draft) => {
    // apt takes no space in a keyring's path, and the maker's home may have one.
    const keys = await mkdtemp(join(tmpdir(), "teddy-keys-"));
    try {
      const sources = debian.sources.map((source) => `deb [signed-by=${debian.keyring}] ${source}`);
      if (archive) sources.push(`deb [signed-by=${await fetchKeyring(archive, keys)}] ${archive.source}`);
      await runProgram("mmdebstrap", [
        ...["--mode=chrootless", "--skip=check/chrootless", "--variant=extract", "--arch=arm64"],
        ...[`--include=${packages.join()}`, `--extract-hook=${WRITE_LIST}`],
        ...[debian.suite, join(draft, "root"), ...sources],
      ]);
    } finally {
      await rm(keys, { recursive: true });
    }
  });
  const root = join(folder, "root");
  const rows = (await readFile(join(folder, LIST), "utf8")).trim().split("\n");
  const describe = async ([name = "", version = ""]: readonly string[]): Promise<Ingredient> => ({
    kind: "Debian package",
    name,
    version,
    licence: licencesIn(await copyrightOf(root, name)),
  });
  return { root, packages: await Promise.all(rows.map((row) => describe(row.split("\t")))) };
}

export function copyrightOf(root: string, name: string): Promise<string> {
  return readFile(join(root, "usr/share/doc", name, "copyright"), "utf8").catch(() => "");
}

/** A copyright file names its licences in fields, or, if it is an old one, points to their texts. */
export function licencesIn(copyright: string): string {
  const found = [/^License: *(\S.*?) *$/gm, /common-licenses\/([\w.-]*\w)/g]
    .map((pattern) => [...copyright.matchAll(pattern)].map(([, licence]) => licence))
    .find((licences) => licences.length > 0);
  return found ? [...new Set(found)].join("; ") : "its own, in its copyright file";
}

async function fetchKeyring(archive: NonNullable<Board["archive"]>, folder: string): Promise<string> {
  const [url, deb] = [archive.keyring_package, join(folder, "keyring.deb")];
  await attempt(`download ${url}`, async () => {
    const response = await fetch(url).catch((error) => Promise.reject(error.cause ?? error));
    if (!response.ok) throw new Error(`the server answers ${response.status}`);
    await writeFile(deb, Buffer.from(await response.arrayBuffer()));
  });
  if ((await hashFile(deb)) !== archive.sha256)
    throw new UserError(`${url} does not have the SHA-256 that it should.`);
  // As root, apt checks signatures as a user of its own.
  await chmod(folder, 0o755);
  await runProgram("dpkg-deb", ["--extract", deb, join(folder, "keyring")]);
  return join(folder, "keyring", archive.keyring);
}
