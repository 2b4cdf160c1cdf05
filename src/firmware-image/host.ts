import { existsSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../common/index.ts";

/** Each program, and the Debian package that has it. */
const PACKAGES: Readonly<Record<string, string>> = {
  cpio: "cpio",
  depmod: "kmod",
  "dpkg-deb": "dpkg",
  dtc: "device-tree-compiler",
  "espeak-ng": "espeak-ng",
  fdtoverlay: "device-tree-compiler",
  mcopy: "mtools",
  "mkfs.erofs": "erofs-utils",
  "mkfs.fat": "dosfstools",
  mksquashfs: "squashfs-tools",
  mmdebstrap: "mmdebstrap",
  npm: "npm",
  openssl: "openssl",
  rauc: "rauc",
  sfdisk: "fdisk",
  veritysetup: "cryptsetup-bin",
  xz: "xz-utils",
};

/** Names all that is missing at once, before any slow step. */
export function requireHostTools(debianKeyring: string, path = `${process.env.PATH}:/usr/sbin:/sbin`): void {
  if (process.platform !== "linux")
    throw new UserError("An image is built on Linux. docs/firmware.md has a container for other systems.");
  const missing = Object.entries(PACKAGES)
    .filter(([program]) => !path.split(":").some((folder) => existsSync(join(folder, program))))
    .concat(existsSync(debianKeyring) ? [] : [["Debian's keyring", "debian-archive-keyring"]]);
  if (missing.length === 0) return;
  const packages = new Set(missing.map(([, name]) => name));
  throw new UserError(
    `The build needs ${missing.map(([program]) => program).join(", ")}. Run: sudo apt install ${[...packages].join(" ")}`,
  );
}
