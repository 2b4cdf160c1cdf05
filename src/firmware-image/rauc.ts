import { join } from "node:path";
import { runProgram } from "../common/index.ts";
import type { UpdateKey } from "./key.ts";
import { copyFile, write } from "./trees.ts";

/** The card's format: its partitions, its boot record, and what the starter hands on. Every board has the same. */
const COMPATIBLE = "teddy-card-1";

/** RAUC checks a bundle and writes the spare slots. The starter names them, and chooses between them. */
export async function configureRauc(root: string, release: string, key: UpdateKey): Promise<void> {
  await copyFile(key.certificate, join(root, "etc/rauc/keyring.pem"));
  await write(
    join(root, "etc/rauc/system.conf"),
    `[system]
compatible=${COMPATIBLE}
min-bundle-version=${release}
bundle-formats=verity
bootloader=noop
activate-installed=false
statusfile=/run/rauc/status

[keyring]
path=keyring.pem
use-bundle-signing-time=true

[slot.system.0]
device=/dev/teddy/system
bootname=running

[slot.system.1]
device=/dev/teddy/spare-system
bootname=spare

[slot.model.0]
device=/dev/teddy/spare-model
`,
  );
}

export interface BundlePlan {
  readonly release: string;
  readonly key: UpdateKey;
  readonly slots: { readonly system: string; readonly model?: string };
}

/** `folder` is an empty one to work in. */
export async function signBundle(
  { release, key, slots }: BundlePlan,
  folder: string,
  bundle: string,
): Promise<void> {
  const images = Object.keys(slots).map((slot) => `\n[image.${slot}]\nfilename=${slot}.img\n`);
  await write(
    join(folder, "manifest.raucm"),
    `[update]\ncompatible=${COMPATIBLE}\nversion=${release}\n\n[bundle]\nformat=verity\n${images.join("")}`,
  );
  for (const [slot, image] of Object.entries(slots)) await copyFile(image, join(folder, `${slot}.img`));
  // It is mostly weights, which do not compress.
  await runProgram("rauc", [
    ...["bundle", `--cert=${key.certificate}`, `--key=${key.key}`, `--signing-keyring=${key.certificate}`],
    ...["--mksquashfs-args=-noD -noF", folder, bundle],
  ]);
}
