import { existsSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../common/index.ts";
import { IMAGE_DATA, type Userland } from "./definitions.ts";
import { copy, link, plant } from "./trees.ts";

const OWN_UNITS = "etc/systemd/system";

/** Makes the root that every board runs, from the unpacked packages. Teddy itself is still to go in. */
export async function plantSystem(unpacked: string, plan: Userland["system"], root: string): Promise<void> {
  await plant(unpacked, plan, root);
  await copy(join(IMAGE_DATA, "root"), root);
  await copy(packagePath("data/toy/teddy.service"), join(root, OWN_UNITS, "teddy-talk.service"));
  await copy(packagePath("data/toy/70-teddy.rules"), join(root, "etc/udev/rules.d/70-teddy.rules"));
  for (const unit of plan.units) {
    const folder = existsSync(join(root, OWN_UNITS, unit)) ? OWN_UNITS : "usr/lib/systemd/system";
    await link(join(root, OWN_UNITS, "multi-user.target.wants", unit), `/${folder}/${unit}`);
  }
}
