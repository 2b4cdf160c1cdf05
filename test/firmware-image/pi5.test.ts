import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { runProgram } from "../../src/common/index.ts";
import { fillBoot } from "../../src/firmware-image/boot.ts";
import { unpack } from "../../src/firmware-image/debian.ts";
import { loadBoard, Workshop } from "../../src/firmware-image/index.ts";
import { findKernel } from "../../src/firmware-image/kernel.ts";
import { hashFile } from "../../src/models/index.ts";
import { scratchFolder } from "../support/scratch.ts";
import { put } from "../support/sealed-system.ts";

const RELEASE = "6.18.60+rpt-rpi-v8";
const MODULES = `usr/lib/modules/${RELEASE}`;
const pi5 = await loadBoard("pi5");

/** A signed archive on this machine, whose kernel package is laid out as Raspberry Pi's is. */
async function mockArchive() {
  const [site, home] = [scratchFolder(), scratchFolder()];
  const gpg = (...args) => runProgram("gpg", ["--homedir", home, "--batch", "--passphrase=", ...args]);
  onTestFinished(() => runProgram("gpgconf", ["--homedir", home, "--kill", "all"]).then(() => {}));
  const makeDeb = async (name, root) => {
    const control = `Package: ${name}\nVersion: 1\nArchitecture: arm64\nMaintainer: none\nDescription: mock\n`;
    put(join(root, "DEBIAN/control"), control);
    await runProgram("dpkg-deb", ["--build", root, join(site, `${name}.deb`)]);
    return control;
  };
  const sums = async (name) => [await hashFile(join(site, name)), readFileSync(join(site, name)).length];

  await gpg("--quick-generate-key", "archive", "ed25519");
  await gpg("--yes", "--output", put(join(home, "keyring", pi5.archive.keyring)), "--export");
  await makeDeb("keyring", join(home, "keyring"));
  const trees = ["broadcom/bcm2712-rpi-5-b.dtb", "broadcom/bcm2711-rpi-4-b.dtb", "overlays/bcm2712d0.dtbo"];
  const files = [
    `boot/vmlinuz-${RELEASE}`,
    `${MODULES}/modules.order`,
    ...trees.map((path) => `${MODULES}/dtb/${path}`),
  ];
  for (const path of files) put(join(home, "kernel", path));
  const control = await makeDeb(pi5.packages[0], join(home, "kernel"));
  const [hash, size] = await sums(`${pi5.packages[0]}.deb`);
  put(join(site, "Packages"), `${control}Filename: ${pi5.packages[0]}.deb\nSize: ${size}\nSHA256: ${hash}\n`);
  const index = `Date: ${new Date(0).toUTCString()}\nSHA256:\n ${(await sums("Packages")).join(" ")} Packages\n`;
  await gpg("--output", join(site, "InRelease"), "--clearsign", put(join(site, "Release"), index));

  const server = createServer(({ url }, response) => {
    const path = join(site, basename(url));
    if (existsSync(path)) response.end(readFileSync(path));
    else response.writeHead(404).end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const address = `http://127.0.0.1:${server.address().port}`;
  const [sha256] = await sums("keyring.deb");
  return {
    site,
    archive: { ...pi5.archive, source: `${address} ./`, keyring_package: `${address}/keyring.deb`, sha256 },
  };
}

function fetchFrom(archive) {
  const debian = { suite: "trixie", sources: [], keyring: "" };
  return Workshop.open(
    scratchFolder(),
    () => {},
    (shop) => unpack(shop, "pi5 board", debian, { ...pi5, archive }),
  );
}

describe("the Pi 5's boot partition", () => {
  it("is made from its maker's archive, with the reference build's pins and no radios", async () => {
    const { root, packages } = await fetchFrom((await mockArchive()).archive);
    const boot = scratchFolder();
    await fillBoot(pi5, await findKernel(root), boot);
    expect(packages).toMatchObject([{ name: "linux-image-rpi-v8", version: "1" }]);
    expect(readdirSync(boot, { recursive: true }).sort()).toEqual([
      ...["bcm2712-rpi-5-b.dtb", "cmdline.txt", "config.txt", "kernel8.img"],
      ...["overlays", "overlays/bcm2712d0.dtbo"],
    ]);
    const config = readFileSync(join(boot, "config.txt"), "utf8");
    expect(config).toMatch(
      /^initramfs starter.img followkernel$.*^dtoverlay=gpio-key.*^dtoverlay=disable-bt-pi5$/ms,
    );
    // The firmware reads no more of a line than this.
    expect(config).not.toMatch(/^.{99}/m);
  });

  it("is refused if the archive's key or index is not the one expected", async () => {
    const { site, archive } = await mockArchive();
    await expect(fetchFrom({ ...archive, sha256: pi5.archive.sha256 })).rejects.toThrow(
      "does not have the SHA-256",
    );
    put(join(site, "InRelease"), readFileSync(join(site, "InRelease"), "utf8").replace("1970", "1971"));
    await expect(fetchFrom(archive)).rejects.toThrow(/mmdebstrap failed: E: .*not signed/);
  });

  it("is refused with a kernel on which no update would open", async () => {
    const root = scratchFolder();
    put(join(root, "usr/lib/modules/7.0.1+rpt-rpi-v8/modules.order"));
    await expect(findKernel(root)).rejects.toThrow("could not be updated");
  });
});
