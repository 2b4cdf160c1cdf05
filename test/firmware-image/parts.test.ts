import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { runProgram } from "../../src/common/index.ts";
import { DEFAULT_SETTINGS, readSettings } from "../../src/device/index.ts";
import { offsetOf, PARTITIONS, packFat, writeCard } from "../../src/firmware-image/card.ts";
import { licencesIn } from "../../src/firmware-image/debian.ts";
import {
  findKey,
  loadBoard,
  loadUserland,
  makeKey,
  requireHostTools,
  Workshop,
} from "../../src/firmware-image/index.ts";
import { signBundle } from "../../src/firmware-image/rauc.ts";
import { sealedSettingsFile } from "../../src/firmware-image/settings-file.ts";
import { plantSystem } from "../../src/firmware-image/system.ts";
import { packSlot } from "../../src/firmware-image/verity.ts";
import { refuseUnsealed } from "../../src/sealed/index.ts";
import { scratchFile, scratchFolder } from "../support/scratch.ts";
import { put } from "../support/sealed-system.ts";
import { refusal, run, teddy } from "../support/teddy.ts";

describe("teddy image", () => {
  it.each([
    [["build", "--board", "pi4"], /Give --region, which decides the emergency number/],
    [["build", "--board", "pi4", "--region", "Mars"], /--region: it must be one of/],
    [["build", "--board", "pi3", "--region", "none"], /no board "pi3". Choose pi4, pi5, qemu/],
    [["build", "--board", "pi4", "--region", "uk", "--model", "gone.gguf"], /Cannot read gone.gguf/],
    [["build", "--board", "pi4", "--region", "uk", "--voice", "gone.onnx"], /Cannot read gone.onnx/],
    [["update"], /There is no .*key\.pem\. Give --key/],
    [["runtime", "--out", "."], /already there, and is not an earlier bundle/],
  ])("refuses %j before any slow step", async (args, cause) => {
    const [cwd, home] = [scratchFolder(), scratchFolder()];
    expect(await teddy(["image", ...args], { cwd, env: { TEDDY_HOME: home } })).toEqual(refusal(cause));
    expect([readdirSync(cwd), readdirSync(home)]).toEqual([[], []]);
  });

  it("names every missing tool, and how to install them", () => {
    expect(() => requireHostTools("/none", scratchFolder())).toThrow(
      /needs cpio, .*veritysetup.*Debian's keyring\. Run: sudo apt install cpio .*cryptsetup-bin/,
    );
  });

  it("bundles a runtime that runs by itself, for arm64 alone and without the tools for a desk", async () => {
    const out = join(scratchFolder(), "for the toy");
    expect((await teddy(["image", "runtime", "--out", out])).status).toBe(0);
    const files = readdirSync(out, { recursive: true });
    const native = files.filter((path) => /\.(?:node|so|dll|dylib)(?:\.\d+)*$/.test(path));
    // The ELF header's machine.
    expect(new Set(native.map((path) => readFileSync(join(out, path)).readUInt16LE(18)))).toEqual(
      new Set([0xb7]),
    );
    expect(native.filter((path) => path.endsWith(".node"))).toHaveLength(2);
    expect(
      files.filter((path) => /^dist\/(?:workbench|firmware-image|training|curriculum)/.test(path)),
    ).toEqual([]);
    const bundled = (...args) => run([join(out, "teddy"), ...args]);
    expect((await bundled("battery", "items", "--sample", "1")).stdout).toContain('"prompt"');
    expect((await bundled("--help")).stdout).not.toMatch(/workbench|image/);
    expect(readFileSync(join(out, "contents.csv"), "utf8")).toContain(
      "npm package,onnxruntime-node,1.27.0,MIT",
    );
  });
});

describe("a slot", () => {
  async function packed(mostBytes = 2 ** 20) {
    const folder = scratchFolder();
    put(join(folder, "root/rules.toml"), "a rule ".repeat(5000));
    await packSlot(join(folder, "root"), join(folder, "slot"), mostBytes);
    return readFileSync(join(folder, "slot"));
  }

  /** By the starter's own arithmetic. */
  function verify(slot) {
    const [blocks, path] = [slot.readUInt32LE(1060), scratchFile("slot", slot)];
    const hash = slot.toString("latin1", blocks * 4096, blocks * 4096 + 64);
    const layout = [
      "--no-superblock",
      "--salt=-",
      `--data-blocks=${blocks}`,
      `--hash-offset=${(blocks + 1) * 4096}`,
    ];
    return runProgram("veritysetup", ["verify", ...layout, path, path, hash]);
  }

  it("verifies by the hash that it holds, until one byte changes", async () => {
    const slot = await packed();
    await expect(verify(slot)).resolves.toBe("");
    slot.write("A", slot.indexOf("a rule"));
    await expect(verify(slot)).rejects.toThrow("veritysetup failed");
  });

  it("is refused if it is larger than its partition", async () => {
    await expect(packed(8192)).rejects.toThrow("will not fit");
  });
});

describe("the card", () => {
  it("has each partition where the starter looks, and settings that any computer can open", async () => {
    const folder = join(scratchFolder(), "c: and @@ in its name");
    put(join(folder, "settings/teddy.toml"), "age = 7");
    const card = join(scratchFolder(), "card.img");
    await writeCard(card, { settings: await packFat(join(folder, "settings"), "settings", "TEDDY") });
    const { partitions } = JSON.parse(await runProgram("sfdisk", ["--json", card])).partitiontable;
    expect(partitions.map(({ node, start }) => [node.at(-1), start * 512])).toEqual(
      PARTITIONS.map(({ name }, index) => [String(index + 1), offsetOf(name)]),
    );
    expect(await runProgram("mtype", ["-i", `${card}@@${offsetOf("settings")}`, "::teddy.toml"])).toBe(
      "age = 7",
    );
    expect(statSync(card).size).toBeLessThan(15e9);
  });

  it.each(["pi4", "pi5", "qemu"])(
    "starts %s with commented settings that a sealed toy takes",
    async (name) => {
      const text = await sealedSettingsFile({ region: "AU", ...(await loadBoard(name)).settings });
      const settings = await readSettings(scratchFile("teddy.toml", text));
      refuseUnsealed(settings);
      expect(settings).toMatchObject({ region: "AU", limits: DEFAULT_SETTINGS.limits });
      expect({ ...settings, ...settings.body }).toMatchObject((await loadBoard(name)).settings);
      expect(text).toMatch(/^# The child's age.*\r$/m);
      expect(text).not.toMatch(/porcupine|\.onnx/i);
    },
  );
});

describe("the system", () => {
  it("takes from the packages no way to log in, reach a network or swap", async () => {
    const [unpacked, root] = [scratchFolder(), join(scratchFolder(), "root")];
    const unwanted = [
      ...["usr/bin/su", "usr/bin/login", "usr/sbin/agetty", "usr/sbin/swapon", "etc/pam.d/other"],
      ...["usr/lib/systemd/systemd-networkd", "usr/lib/systemd/system/serial-getty@.service"],
      ...[
        "usr/lib/systemd/system-generators/systemd-ssh-generator",
        "usr/lib/systemd/system/sockets.target.wants/x",
      ],
    ];
    const wanted = ["usr/bin/node", "usr/share/doc/nodejs/copyright"];
    for (const path of [...unwanted, ...wanted]) put(join(unpacked, path));
    await plantSystem(unpacked, (await loadUserland()).system, root);
    expect([...unwanted, ...wanted].filter((path) => existsSync(join(root, path)))).toEqual(wanted);
    expect(readFileSync(join(root, "etc/passwd"), "utf8")).toMatch(/^(?:\w+:\*:.*:\/nonexistent\n)+$/);
  });

  it.each([
    [
      "Files: *\nLicense: MIT\n text\n\nFiles: a\nLicense: GPL-2+ or MIT \nLicense: MIT",
      "MIT; GPL-2+ or MIT",
    ],
    ["See /usr/share/common-licenses/LGPL-2.1.", "LGPL-2.1"],
    ["Do as you like.", "its own, in its copyright file"],
  ])("lists the licences in %j", (copyright, licences) => {
    expect(licencesIn(copyright)).toBe(licences);
  });
});

describe("an update's signature", () => {
  it("holds under the maker's key alone, which is private and never replaced", async () => {
    const folder = scratchFolder();
    const [mine, theirs, bundle] = ["mine", "theirs", "update.raucb"].map((name) => join(folder, name));
    expect([await makeKey(mine), await makeKey(mine), await makeKey(theirs)]).toEqual([true, false, true]);
    expect(statSync(findKey(mine).key).mode & 0o077).toBe(0);
    const slots = { system: put(join(folder, "system"), "slot ".repeat(5000)) };
    await signBundle(
      { release: "0.1.0-20270101000000", key: findKey(mine), slots },
      join(folder, "work"),
      bundle,
    );
    const info = (key) => runProgram("rauc", ["info", `--keyring=${findKey(key).certificate}`, bundle]);
    expect(await info(mine)).toMatch(/teddy-card-1.*0\.1\.0-20270101000000.*verity/s);
    await expect(info(theirs)).rejects.toThrow("signature verification failed");
  });
});

describe("the workshop", () => {
  it("does a slow step again only if it failed or its inputs changed, and leaves nothing else behind", async () => {
    const [shelf, make] = [scratchFolder(), vi.fn().mockRejectedValueOnce(new Error("no network"))];
    put(join(shelf, "work-99999999/left by a build that was killed"));
    const build = (inputs) =>
      Workshop.open(
        shelf,
        () => {},
        (shop) => shop.kept("tree", "fetch it", inputs, make),
      );
    await expect(build(1)).rejects.toThrow("Cannot fetch it: no network.");
    expect(await build(1)).toBe(await build(1));
    const latest = await build(2);
    expect(make).toHaveBeenCalledTimes(3);
    expect(readdirSync(shelf).map((name) => join(shelf, name))).toEqual([latest]);
  });
});
