import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { judgeTrial, releaseAt, serveSticks } from "../../src/sealed/index.ts";
import { newerBy, releaseSchema } from "../../src/sealed/release.ts";
import { fails, fakeSystem, put } from "../support/sealed-system.ts";

const RUNNING = "0.2.0-20270301120000";
const NEWER = "0.2.0-20270302120000";

/** A stick's bundles hold their own `rauc info`, and an empty one is unsigned. */
function withStick(files, answers = {}) {
  const info = async (path) =>
    readFileSync(path, "utf8") || fails("rauc failed: signature verification failed.")();
  const fake = fakeSystem({ "rauc info": info, ...answers });
  const { system } = fake;
  put(system.path("/dev/teddy/sticks/sda1"));
  for (const [name, content] of Object.entries(files)) put(system.path(`/media/stick/${name}`), content);
  const notePath = system.path("/media/stick/teddy-says.txt");
  return {
    ...fake,
    serve: () => serveSticks(system, RUNNING),
    note: () => (existsSync(notePath) ? readFileSync(notePath, "utf8") : undefined),
    did: (start) => fake.commands.filter((command) => command.startsWith(start)),
  };
}

const bundle = (version, ...slots) =>
  JSON.stringify({ version, images: ["system", ...slots].map((slot) => ({ [slot]: {} })) });

describe("a release", () => {
  it("is ordered by Teddy's version, and then by when it was built", () => {
    expect(newerBy("0.10.0-20270101000000", "0.9.0-20280101000000")).toBeGreaterThan(0);
    const time = fc.date({ min: new Date("2027"), max: new Date("2100"), noInvalidDate: true });
    const seconds = (date) => Math.floor(date.getTime() / 1000);
    fc.assert(
      fc.property(time, time, (a, b) => {
        const gain = newerBy(releaseSchema.parse(releaseAt(a)), releaseAt(b));
        expect(Math.sign(gain)).toBe(Math.sign(seconds(a) - seconds(b)));
      }),
      { seed: 1 },
    );
  });
});

describe("a stick", () => {
  it("that asks nothing is mounted so that nothing on it can run, and is left alone", async () => {
    const { serve, commands, note } = withStick({ "autorun.sh": "reboot", "._teddy.raucb": "" });
    await serve();
    expect(commands).toEqual([
      expect.stringMatching(/^mount .* noexec,nosuid,nodev/),
      "umount --lazy /media/stick",
    ]);
    expect(note()).toBeUndefined();
  });

  it.each([
    "teddy-request.toml",
    "Teddy-Request.txt",
    "teddy-request.toml.txt",
    "teddy-results/0001-bench/request.toml",
  ])("with %s is handed to the service that has no privileges", async (name) => {
    const { serve, did } = withStick({ [name]: "" });
    await serve();
    expect(did("systemctl")).toEqual(["systemctl start teddy-request"]);
  });

  it("that will not mount does not keep the next from being served", async () => {
    const { system, serve, did } = withStick(
      { "teddy-request.toml": "" },
      {
        "mount -t vfat,exfat -o noexec,nosuid,nodev,dirsync,uid=teddy,gid=teddy /dev/teddy/sticks/sda1":
          fails("no"),
      },
    );
    put(system.path("/dev/teddy/sticks/sda2"));
    await serve();
    expect(did("systemctl")).toEqual(["systemctl start teddy-request"]);
  });
});

describe("an update", () => {
  it.each([
    ["a/a", [], "b/a"],
    ["a/a", ["model"], "b/b"],
    ["b/b", [], "a/b"],
    ["a/b", ["model"], "b/a"],
  ])("from slots %s, with %j, is put on trial in %s", async (kept, slots, trial) => {
    const { system, serve, commands } = withStick({ "new.RAUCB": bundle(NEWER, ...slots) });
    await system.record.change({ kept });
    await serve();
    expect(await system.record.read()).toMatchObject({ kept, trial, untold: "1" });
    expect(commands.slice(-2)).toEqual(["umount --lazy /media/stick", "systemctl reboot"]);
  });

  it("is the newest signed one on the stick", async () => {
    const files = { "a.raucb": bundle(NEWER), "b.raucb": bundle("0.3.0-20270101000000"), "c.raucb": "" };
    const { serve, did } = withStick(files);
    await serve();
    expect(did("rauc install")).toEqual(["rauc install /media/stick/b.raucb"]);
  });

  it.each([
    ["another key's", "", /^x\.raucb is not signed with this toy's key/],
    ["an older one", bundle("0.1.9-20280101000000"), /is older than Teddy's/],
  ])("is refused aloud if it is %s", async (_, content, cause) => {
    const { serve, did, note } = withStick({ "x.raucb": content });
    await serve();
    expect(note()).toMatch(cause);
    expect(did("rauc install")).toEqual([]);
    expect(did("systemctl start")).toEqual(["systemctl start teddy-notice@update-refused"]);
  });

  it("with a model comes before a newer one without, after which it would be too old", async () => {
    const { serve, did } = withStick({
      "a.raucb": bundle("0.3.0-20270101000000"),
      "b.raucb": bundle(NEWER, "model"),
    });
    await serve();
    expect(did("rauc install")).toEqual(["rauc install /media/stick/b.raucb"]);
  });

  it("with a model that has had its three trials no longer holds up a newer one", async () => {
    const { system, serve, did } = withStick({
      "a.raucb": bundle("0.3.0-20270101000000"),
      "b.raucb": bundle(NEWER, "model"),
    });
    await system.record.change({ tried: NEWER, tries: 3 });
    await serve();
    expect(did("rauc install")).toEqual(["rauc install /media/stick/a.raucb"]);
  });

  it("that is already running stops no conversation", async () => {
    const { serve, did, note } = withStick({ "x.raucb": bundle(RUNNING) });
    await serve();
    expect(note()).toMatch(/up to date/);
    expect(did("systemctl")).toEqual([]);
  });

  it("that is damaged part of the way through is never tried", async () => {
    const { system, serve, note } = withStick(
      { "x.raucb": bundle(NEWER) },
      { "rauc install": fails("I/O error.") },
    );
    await serve();
    expect(await system.record.read()).toEqual({ kept: "a/a", tries: 0 });
    expect(note()).toMatch(/could not be installed.*I\/O error/);
  });

  it("is installed from a stick that takes no note, by a toy with a broken speaker", async () => {
    const files = { "x.raucb": bundle(NEWER), "teddy-says.txt/in the way": "" };
    const { system, serve } = withStick(files, { "systemctl start teddy-notice": fails("no speaker") });
    await serve();
    expect((await system.record.read()).trial).toBe("b/a");
  });

  it("whose trials never end is given up after three", async () => {
    const { serve, did, note } = withStick({ "x.raucb": bundle(NEWER) });
    for (let start = 0; start < 5; start++) await serve();
    expect(did("rauc install")).toHaveLength(3);
    expect(note()).toMatch(/did not start in 3 tries/);
  });
});

describe("a trial", () => {
  async function onTrial(answers = {}) {
    const toy = withStick({ "x.raucb": bundle(NEWER) }, answers);
    await toy.serve();
    await toy.system.record.change({ trial: null });
    put(toy.system.path("/run/teddy/slots"), "b/a\n");
    return toy;
  }

  it("that passes is kept, and only then can what is stored be written", async () => {
    const { system, commands } = await onTrial();
    await judgeTrial(system);
    expect(await system.record.read()).toEqual({ kept: "b/a", tries: 0 });
    const writable = commands.indexOf("mount -o remount,rw /var/lib/teddy");
    expect(writable).toBeGreaterThan(commands.indexOf("systemctl start teddy-rehearsal"));
  });

  it("that fails is not kept, nor tried again before the next power-on, and the stick is told why", async () => {
    const { system, serve, did, note } = await onTrial({
      "systemctl start teddy-rehearsal": fails("It failed."),
    });
    put(system.path("/run/teddy/rehearsal"), "ok    seal: yes\nFAIL  models: the encoder is damaged\n");
    await expect(judgeTrial(system)).rejects.toThrow("not kept");
    const rolledBack = put(system.path("/run/teddy/start/rolled-back"));
    await serve();
    expect((await system.record.read()).kept).toBe("a/a");
    expect(did("rauc install")).toHaveLength(1);
    expect(did("mount -o remount,rw /var")).toEqual([]);
    expect(note()).toMatch(/undone\. It failed its self-test: models: the encoder is damaged/);
    rmSync(rolledBack);
    await serve();
    expect(did("rauc install")).toHaveLength(2);
  });

  it("leaves the earlier slots kept if the power is cut as the record is written", async () => {
    const { system, record } = await onTrial();
    const before = readFileSync(record);
    await judgeTrial(system);
    const after = readFileSync(record);
    const torn = after.findIndex((byte, index) => byte !== before[index]) + 8;
    writeFileSync(record, Buffer.concat([after.subarray(0, torn), before.subarray(torn)]));
    expect(await system.record.read()).toMatchObject({ kept: "a/a", tried: NEWER });
  });
});
