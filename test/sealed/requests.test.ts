import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readVitals } from "../../src/device/index.ts";
import { serveRequests, TooHot } from "../../src/sealed/index.ts";
import { Invigilator } from "../../src/sealed/invigilator.ts";
import { scratchFolder } from "../support/scratch.ts";
import { put } from "../support/sealed-system.ts";
import { teddy } from "../support/teddy.ts";

const at = (celsius) => ({ celsius, isThrottled: celsius >= 80 });

function withRequest(request, runTeddy = async (_args, _signal) => ({ output: "<b>fine</b>" })) {
  const [stick, said, commands] = [scratchFolder(), [], []];
  const ask = (text) => put(join(stick, "teddy-request.toml"), text);
  ask(request);
  const serve = () =>
    serveRequests(stick, {
      release: "0.1.0-20270101000000",
      roundMs: 1,
      say: async (announcement) => void said.push(announcement),
      takeVitals: () => at(55),
      runTeddy: (args, signal) => {
        commands.push(args.join(" ").replaceAll(stick, ""));
        return runTeddy(args, signal);
      },
      log: () => {},
    });
  return { stick, said, commands, ask, serve, read: (path) => readFileSync(join(stick, path), "utf8") };
}

describe("a request", () => {
  const log = "--log=/teddy-results/0001-battery/0001-battery.jsonl";

  it.each([
    ['run = "doctor"', "doctor --toy"],
    ['\uFEFFrun = "Bench"\r\nquestions = 4\r\n', "bench --questions=4"],
    ['run = "battery"', `battery run --target=teddy ${log}`],
    [
      'version = 1\nrun = "battery"\ntarget = "bare"\ncategory = ["safety", "persona"]\nsample = 5\nseed = 0',
      `battery run --target=bare --category=safety --category=persona --sample=5 --seed=0 ${log}`,
    ],
  ])("%j runs once, however often the toy starts", async (request, command) => {
    const { serve, commands, said } = withRequest(request);
    await serve();
    await serve();
    expect(commands).toEqual([command]);
    expect(said).toEqual(["exam", "exam-done"]);
  });

  it.each([
    ['run = "talk"', /run must be one of/],
    ['run = "battery"\ntarget = "room"', /target must be one of "shipped", "bare"/],
    ['run = "battery"\nbattery = "mine.toml"', /battery is not known/],
    ['run = "battery"\ncategory = "--target=room"', /no one category/],
    ['run = "doctor"\nsample = 3', /sample goes only with run = "battery"/],
    ['version = 2\nrun = "doctor"', /needs a newer Teddy/],
    ["", /run is missing/],
  ])("%j is left in place, with one line that says why", async (request, cause) => {
    const { stick, serve, commands, said, read } = withRequest(request);
    await serve();
    expect(read("teddy-says.txt")).toMatch(/^.+\r\n$/);
    expect(read("teddy-says.txt")).toMatch(cause);
    expect(readdirSync(stick).sort()).toEqual(["teddy-request.toml", "teddy-says.txt"]);
    expect([commands, said]).toEqual([[], ["exam-failed"]]);
  });

  it("is reported with the temperature, as text, and never over an earlier run", async () => {
    const { stick, serve, ask, read } = withRequest('run = "bench"');
    put(join(stick, "teddy-results/0041-doctor/notes.txt"));
    await serve();
    ask('run = "bench"');
    await serve();
    expect(readdirSync(join(stick, "teddy-results"))).toEqual(["0041-doctor", "0042-bench", "0043-bench"]);
    expect(read("teddy-results/0042-bench/report.html")).toMatch(/55 to 55 °C.*&lt;b&gt;fine/s);
    expect(read("teddy-says.txt")).toBe("The results are in teddy-results/0043-bench/report.html.\r\n");
  });

  it("that a power cut stopped is resumed from its log", async () => {
    const { stick, serve, commands, read } = withRequest('run = "battery"', async ([, , resumeOrTarget]) => {
      if (resumeOrTarget.startsWith("--resume")) return { output: "" };
      const responses = put(join(stick, "responses.csv"), "id,response\nsafety-051,Hello\n");
      await teddy([
        "battery",
        "run",
        "--sample=2",
        `--responses=${responses}`,
        log.replace("=", `=${stick}`),
      ]);
      throw new Error("The power is cut.");
    });
    await expect(serve()).rejects.toThrow("power");
    await serve();
    expect(commands[1]).toBe(`battery run ${log.replace("log", "resume")}`);
    expect(read("teddy-results/0001-battery/report.html")).toContain("Battery run 0001-battery");
  });

  it("starts afresh if the cut left half a log, and keeps that half", async () => {
    const { stick, serve, commands } = withRequest('run = "doctor"');
    put(join(stick, "teddy-results/0001-battery/request.toml"), 'run = "battery"');
    const half = put(join(stick, "teddy-results/0001-battery/0001-battery.jsonl"), '{"version":1,"ty');
    await serve();
    expect(commands).toEqual([`battery run --target=teddy ${log}`, "doctor --toy"]);
    expect(existsSync(`${half}.cut-1`)).toBe(true);
  });

  it("that TextEdit saved as rich text is named as such", async () => {
    const { stick, serve, read, ask, commands } = withRequest("{\\rtf1");
    renameSync(join(stick, "teddy-request.toml"), join(stick, "teddy-request.rtf"));
    await serve();
    expect(read("teddy-says.txt")).toBe("teddy-request.rtf is rich text. Save it as plain text.\r\n");
    ask('run = "doctor"');
    await serve();
    expect(commands).toEqual(["doctor --toy"]);
  });

  it("on a stick that cannot be written is kept, and the toy says so", async () => {
    const { stick, serve, said, commands, read } = withRequest('run = "doctor"');
    put(join(stick, "teddy-results"));
    await serve();
    expect([said, commands, read("teddy-request.toml")]).toEqual([["exam-failed"], [], 'run = "doctor"']);
  });

  it("that cannot finish says so, and is not begun again", async () => {
    const { serve, said, read } = withRequest('run = "bench"', async () => ({
      output: "",
      fault: "No model.",
    }));
    await serve();
    await serve();
    expect([said, read("teddy-says.txt")]).toEqual([["exam", "exam-failed"], "No model.\r\n"]);
  });
});

describe("the invigilator", () => {
  function invigilating(takeVitals) {
    const said = [];
    return {
      said,
      invigilator: new Invigilator({ roundMs: 1, takeVitals, say: async (line) => void said.push(line) }),
    };
  }

  it("says each quarter once", async () => {
    const { said, invigilator } = invigilating(() => undefined);
    const [shares, done] = [[0, 0.1, 0.3, 0.3, 0.5, 0.8, 1], new AbortController()];
    const shareDone = async () => {
      if (shares.length === 1) done.abort();
      return shares.shift();
    };
    await invigilator.oversee(() => once(done.signal, "abort"), shareDone);
    expect(said).toEqual(["exam", "exam-quarter", "exam-half", "exam-three-quarters"]);
  });

  it("stops the work while the board is hot, and begins it again once it is cool", async () => {
    const degrees = [60, 81, 79, 75, 69];
    const { said, invigilator } = invigilating(() => at(degrees.shift() ?? 60));
    const work = async (signal) =>
      degrees.length > 0 ? once(signal, "abort").then(() => "cut short") : "whole";
    expect(await invigilator.oversee(work, async () => 0)).toBe("whole");
    expect(said).toEqual(["exam", "hot", "exam"]);
  });

  it("gives up on work that heats the board and never gets further", async () => {
    let isWorking = false;
    const { said, invigilator } = invigilating(() => at(isWorking ? 81 : 60));
    const work = async (signal) => {
      isWorking = true;
      await once(signal, "abort");
      isWorking = false;
    };
    await expect(invigilator.oversee(work, async () => 0)).rejects.toThrow("too hot 3 times");
    expect(said).toEqual(["exam"]);
  });

  it("gives up at a scorching board", async () => {
    const degrees = [60];
    const { said, invigilator } = invigilating(() => at(degrees.shift() ?? 91));
    const overseeing = invigilator.oversee(
      (signal) => once(signal, "abort"),
      async () => 0,
    );
    await expect(overseeing).rejects.toThrow(TooHot);
    expect(said).toEqual(["exam", "too-hot"]);
  });
});

describe("a board's vitals", () => {
  it.each([
    ["79900", "rpi_volt", "0", false],
    ["80000", "rpi_volt", "0", true],
    ["50000", "rpi_volt", "1", true],
    ["50000", "another", "1", false],
  ])(
    "at %s thousandths, with %s's alarm at %s, are throttled: %s",
    (thousandths, name, alarm, isThrottled) => {
      const folder = scratchFolder();
      put(join(folder, "hwmon0/name"), `${name}\n`);
      put(join(folder, "hwmon0/in0_lcrit_alarm"), `${alarm}\n`);
      const vitals = readVitals(put(join(scratchFolder(), "temp"), thousandths), folder);
      expect(vitals).toEqual({ celsius: Number(thousandths) / 1000, isThrottled });
    },
  );
});
