import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { isFirstStart } from "../../src/device/index.ts";
import { inspectSeal } from "../../src/sealed/index.ts";
import { scratchFile, scratchFolder } from "../support/scratch.ts";
import { put } from "../support/sealed-system.ts";
import { refusal, teddy } from "../support/teddy.ts";

function sealed(args) {
  const [seal, home] = [scratchFolder(), scratchFolder()];
  put(join(seal, "release.toml"), 'version = 1\nrelease = "0.1.0-20270101000000"\nprofile = "small"\n');
  return teddy(args, { env: { TEDDY_SEAL: seal, TEDDY_HOME: home } });
}

const withSettings = (text) => sealed(["settings", "--settings", scratchFile("teddy.toml", text)]);

describe("a sealed toy", () => {
  it.each([
    ['voice = "mine.onnx"', /voice is chosen when its image is built/],
    ['wake = "porcupine"', /no Porcupine/],
    ["[audio]\nspeaker = \"file:'|true',raw\"", /audio.speaker must be a sound card/],
    ["[audio]\nmicrophone = \"tee:default,'copy.raw',raw\"", /audio.microphone must be a sound card/],
    ['[audio]\nspeaker = "plughw:{type file}"', /must be a sound card/],
    [`[audio]\nspeaker = "hw:${"a".repeat(100_000)}!"`, /must be a sound card/],
  ])("refuses settings that would bring in code, another voice or a recording (%#)", async (text, cause) => {
    expect(await withSettings(text)).toEqual(refusal(cause));
  });

  it.each(["default", "hw:1", "plughw:1,0", "plughw:CARD=Lite,DEV=0", "sysdefault:CARD=Lite"])(
    "takes the sound card %s",
    async (card) => {
      expect((await withSettings(`[audio]\nspeaker = "${card}"`)).status).toBe(0);
    },
  );

  it("never sits the battery aloud", async () => {
    expect(await sealed(["battery", "run", "--target", "room"])).toEqual(
      refusal(/never sits the battery aloud/),
    );
  });

  it("says only its own announcements", async () => {
    expect(await sealed(["sealed", "say", "../../words"])).toEqual(refusal(/must be one of/));
  });

  it("is the only system on which its upkeep runs", async () => {
    expect(await teddy(["sealed", "sticks"])).toEqual(refusal(/Only the sealed image/));
  });
});

describe("a service's start", () => {
  it("is the first only once", async () => {
    vi.stubEnv("RUNTIME_DIRECTORY", scratchFolder());
    const starts = [await isFirstStart(), await isFirstStart()];
    vi.unstubAllEnvs();
    expect(starts).toEqual([true, false]);
  });
});

describe("the inspection of the seal", () => {
  const SOUND = {
    "proc/mounts": "/dev/mapper/system / erofs ro,nosuid 0 0\n/dev/vda5 /var/lib/teddy ext4 rw,noexec 0 0\n",
    "proc/self/status": "Name:\tnode\nUid:\t900\t900\nCapBnd:\t0000000000000000\nNoNewPrivs:\t1\n",
    "proc/self/net/dev": "Inter-| Receive\n face |bytes\n    lo: 0 0\n",
    "proc/self/limits": "Max core file size        0                    0                    bytes\n",
    "proc/swaps": "Filename\tType\n",
    "sys/module/erofs/refcnt": "2",
    "sys/class/watchdog/watchdog0/state": "active\n",
  };
  const inspect = (changes) => {
    const root = scratchFolder();
    for (const [path, content] of Object.entries({ ...SOUND, ...changes })) put(join(root, path), content);
    return inspectSeal(root);
  };

  it("passes a sound one", async () => {
    expect(await inspect({})).toMatch(/^a read-only root.*the watchdog on$/);
  });

  it.each([
    ["dm-verity", "proc/mounts", SOUND["proc/mounts"].replace("mapper/system", "vda6")],
    ["can run a program", "proc/mounts", SOUND["proc/mounts"].replace(",noexec", "")],
    ["no privileges", "proc/self/status", SOUND["proc/self/status"].replaceAll("900", "0")],
    ["no network", "proc/self/net/dev", `${SOUND["proc/self/net/dev"]}  eth0: 0 0\n`],
    ["no radio", "sys/module/cfg80211/refcnt", "1"],
    ["no swap", "proc/swaps", "Filename\tType\n/swap\tfile\n"],
    [
      "no core dumps",
      "proc/self/limits",
      "Max core file size        0                    unlimited   bytes\n",
    ],
    ["watchdog", "sys/class/watchdog/watchdog0/state", "inactive\n"],
  ])("names a broken promise: %s", async (promise, path, content) => {
    await expect(inspect({ [path]: content })).rejects.toThrow(promise);
  });
});
