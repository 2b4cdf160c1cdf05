import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Body, Button, DEFAULT_SETTINGS, inspectPart, partPaths } from "../../src/device/index.ts";
import { fakeButton, fakeSysfs, startDisplay } from "../support/board.ts";
import { safetyWith } from "../support/safety.ts";
import { scratchFile, scratchFolder } from "../support/scratch.ts";

const [HELLO, TOY] = safetyWith().line("line.hello");
const status = (activity, isMicrophoneLive = false) => ({ activity, isMicrophoneLive, isDeaf: false });

function bodyWith(paths) {
  const onTrouble = vi.fn();
  return { body: new Body(paths, DEFAULT_SETTINGS.body, onTrouble), onTrouble };
}

function useFakeTimers() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
}

it("gives a desktop no parts, and a toy neither captions nor a mouth, unless the settings ask", () => {
  const { body } = DEFAULT_SETTINGS;
  expect(partPaths(body, false)).toEqual({});
  expect(Object.keys(partPaths(body, true))).toEqual(["button", "light", "thermometer", "hardware_clock"]);
  expect(partPaths({ ...body, light: "/led", captions: true, button: false }, false)).toEqual({
    light: "/led",
    captions: "/dev/ttyAMA0",
  });
});

it("names the part and the fix when one cannot be used", async () => {
  await expect(inspectPart("light", scratchFolder())).rejects.toThrow(
    /brightness: there is no such file.*Set body\.light/,
  );
  await expect(inspectPart("thermometer", scratchFile("temp", "41000\n"))).resolves.toBeUndefined();
});

describe("the light", () => {
  function shareLit(shown, hasFault) {
    useFakeTimers();
    const sysfs = fakeSysfs({ brightness: 0, max_brightness: 255 });
    const { body } = bodyWith({ light: sysfs.path("") });
    body.showFault(hasFault);
    body.show(shown);
    const samples = Array.from({ length: 100 }, () => vi.advanceTimersByTime(20) && sysfs.read("brightness"));
    return samples.filter((brightness) => brightness === 255).length;
  }

  it.each([
    ["dark asleep", status("asleep"), false, 0],
    ["lit asleep, if it listens for its name", status("asleep", true), false, 100],
    ["lit but for two blinks with a fault, while listening", status("listening", true), true, 94],
    ["lit with a flicker while thinking", status("thinking", true), false, 84],
    ["dark while speaking", status("speaking"), false, 0],
    ["dark but for two blinks with a fault", status("asleep"), true, 6],
  ])("is %s", (_, shown, hasFault, percent) => {
    expect(shareLit(shown, hasFault)).toBe(percent);
  });

  it("may be missing, which is said once, and works when it appears", () => {
    const sysfs = fakeSysfs({});
    const { body, onTrouble } = bodyWith({ light: sysfs.path("") });
    for (const isLive of [true, false]) body.show(status("listening", isLive));
    sysfs.write("brightness", 0);
    body.show(status("listening", true));
    expect([onTrouble.mock.calls.length, sysfs.read("brightness")]).toEqual([1, 1]);
  });
});

describe("the mouth", () => {
  it("opens with the voice, stays within its ends, ignores a chime, and lets go", () => {
    const sysfs = fakeSysfs({ period: 0, duty_cycle: 0, enable: 0 });
    const { body } = bodyWith({ mouth: sysfs.path("") });
    const pulseAfter = (level, frames) => {
      for (let frame = 0; frame < frames; frame++) body.mouth(new Float32Array(441).fill(level));
      return sysfs.read("duty_cycle") / 1000;
    };
    expect(pulseAfter(0.1, 10)).toBe(0);
    body.show(status("speaking"));
    expect([pulseAfter(0.0875, 10), pulseAfter(1, 10), pulseAfter(0, 10), pulseAfter(0, 30)]).toEqual([
      1625, 1750, 1500, 0,
    ]);
    expect([sysfs.read("period"), sysfs.read("enable")]).toEqual([20_000_000, 1]);
  });

  it("asks the kernel for its channel", () => {
    const sysfs = fakeSysfs({ export: "" });
    bodyWith({ mouth: sysfs.path("pwm2") });
    expect(sysfs.read("export")).toBe(2);
  });
});

describe("captions", () => {
  it("show one reply at a time on a terminal, and are cleared on sleep", async () => {
    const display = await startDisplay();
    const { body } = bodyWith({ captions: display.path });
    for (const sentence of [HELLO, TOY]) {
      body.show(status("speaking"));
      body.caption(sentence);
      body.show(status("listening"));
      await expect.poll(display.now).toBe(sentence.text);
    }
    body.show(status("asleep"));
    await expect.poll(display.now).toBe("");
  });

  it("are never written to a file", () => {
    const path = scratchFile("captions.txt", "");
    const { body, onTrouble } = bodyWith({ captions: path });
    body.caption(HELLO);
    expect([readFileSync(path, "utf8"), onTrouble.mock.calls]).toMatchObject([
      "",
      [[{ message: expect.stringMatching(/never stored/) }]],
    ]);
  });
});

it.runIf(process.platform === "linux")(
  "reads a button that is plugged in late, and takes no key repeat for a press",
  async () => {
    const [path, events, onLost] = [join(scratchFolder(), "event0"), [], vi.fn()];
    const button = new Button(
      path,
      { press: () => events.push("press"), release: () => events.push("release") },
      onLost,
    );
    await delay(1500);
    expect([button.isMissing, onLost.mock.calls.length, events.splice(0)]).toEqual([true, 1, ["release"]]);
    const device = fakeButton(path);
    for (const action of ["down", "repeat", "up", "tap"]) device[action]();
    await expect
      .poll(() => [button.isMissing, events], { timeout: 30_000 })
      .toEqual([false, ["press", "release", "press", "release"]]);
    button.close();
  },
);
