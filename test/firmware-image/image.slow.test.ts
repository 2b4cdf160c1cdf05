import { execFileSync } from "node:child_process";
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { runProgram } from "../../src/common/index.ts";
import { offsetOf } from "../../src/firmware-image/card.ts";
import { findKey, makeKey } from "../../src/firmware-image/key.ts";
import { signBundle } from "../../src/firmware-image/rauc.ts";
import { addHashTree } from "../../src/firmware-image/verity.ts";
import { releaseAt } from "../../src/sealed/index.ts";
import { joinSamples, peakOf, resampleForHearing, wordsInRecording } from "../../src/speech/index.ts";
import { Emulator, fatOf } from "../support/emulator.ts";
import { realEngines, record } from "../support/engines.ts";
import { makeStick } from "../support/stick.ts";
import { TEDDY } from "../support/teddy.ts";

// Two boards run side by side, one to a core. Within each, a test goes on from where the last left the card.

const READY = /Teddy is ready/;
const STARTING = /Teddy is starting from .*\./;
const STICK_IS_FREE = /The stick can be taken out/;
/** The hum of a toy that is thinking is below this, and the loudest of its words above. */
const VOICE_PEAK = 0.06;
const LONG_WAIT = { timeout: 1_500_000, interval: 2000 };

const real = await realEngines();
const [voice, hearing] = await Promise.all([real.engines.steadyVoice(), real.engines.hearing()]);
const work = mkdtempSync(join(tmpdir(), "teddy-image-"));
const inWork = (...path) => join(work, ...path);
const key = inWork("key");
const teddy = async (...args) => (await runProgram(TEDDY[0], [TEDDY[1], ...args])).trim();
const make = async (...args) =>
  (await teddy("image", ...args, "--profile=small", `--key=${key}`, `--out=${work}`)).split("\n")[0];

const bundles = {};
let systemSlot: Buffer;

beforeAll(async () => {
  process.stderr.write(`Each board's console is in ${work}/*/console.log\n`);
  const image = await make("build", "--board=qemu", "--region=UK");
  await runProgram("sha256sum", ["--check", `${basename(image)}.sha256`], { cwd: dirname(image) });
  await runProgram("xz", ["--decompress", image]);
  for (const board of ["talking", "updating"]) {
    mkdirSync(inWork(board));
    await runProgram("cp", ["--sparse=always", image.replace(/\.xz$/, ""), inWork(board, "card.img")]);
  }
  bundles.good = await make("update", "--model=smollm2-360m");
  await runProgram("rauc", [
    "extract",
    `--keyring=${findKey(key).certificate}`,
    bundles.good,
    inWork("good"),
  ]);
  const slot = readFileSync(inWork("good", "system.img"));
  systemSlot = slot.subarray(0, slot.readUInt32LE(1024 + 36) * 4096);
}, 1_800_000);

// The consoles are left, for whoever has a failure to explain.
afterAll(() => runProgram("find", [work, "-type", "f", "!", "-name", "console.log", "-delete"]), 120_000);

/** A bundle of the good system with one text in it replaced, and sealed again. */
async function bundleWith(name, { keyFolder = key, release = releaseAt(new Date()), from = "", to = "" }) {
  const system = Buffer.from(systemSlot);
  system.write(to, system.indexOf(from));
  writeFileSync(inWork(`${name}.img`), system);
  await addHashTree(inWork(`${name}.img`));
  const plan = { release, key: findKey(keyFolder), slots: { system: inWork(`${name}.img`) } };
  await signBundle(plan, inWork(name), inWork(`${name}.raucb`));
  return inWork(`${name}.raucb`);
}

function boardNamed(name, options = []) {
  const card = inWork(name, "card.img");
  const board = new Emulator(inWork(name), card, options);
  afterAll(() => board.cutPower());
  return { board, card };
}

async function switchOnAgain(board, stick) {
  await board.cutPower();
  await board.switchOn({ stick: stick?.image });
}

/**
 * Listens until the board's speaker has said `words`, and resolves to all that it said. The voice differs in
 * every build and the recogniser may miss a word, so give two phrases of a line where it has them.
 */
async function hear(board, words) {
  const sounds = [];
  let [said, wasSpeaking, before] = ["", false, new Float32Array()];
  await vi.waitFor(async () => {
    const { samples, sampleRate } = board.takeSound();
    const isSpeaking = peakOf(samples) > VOICE_PEAK;
    // A soft first or last word may fall in the quiet stretch on either side.
    if (isSpeaking || wasSpeaking) sounds.push(withoutStalls(before), withoutStalls(samples));
    before = isSpeaking || wasSpeaking ? new Float32Array() : samples;
    if (wasSpeaking && !isSpeaking) {
      const recording = resampleForHearing({ samples: joinSamples(sounds), sampleRate });
      // Where the recogniser puts its commas is chance.
      said = (await wordsInRecording(recording, hearing)).replace(/[,.!?]/g, "");
      board.note(`Heard so far: ${said}`);
    }
    wasSpeaking = isSpeaking;
    expect(said).toMatch(words);
  }, LONG_WAIT);
  return said;
}

/** An emulated core cannot always keep the speaker fed, which leaves holes in a word. */
function withoutStalls(samples) {
  let zeros = 0;
  return samples.filter((sample) => {
    zeros = sample === 0 ? zeros + 1 : 0;
    return zeros < 2000;
  });
}

/** Returns a function that mends it. */
function damageSystem(card) {
  const start = offsetOf("system-a");
  const slot = execFileSync(
    "dd",
    [`if=${card}`, "bs=1M", `skip=${start / 2 ** 20}`, "count=1024", "status=none"],
    {
      maxBuffer: 2 ** 31,
    },
  );
  const text = "RuntimeWatchdogSec=60";
  const put = (bytes) => {
    const file = openSync(card, "r+");
    writeSync(file, bytes, start + slot.indexOf(`[Manager]\n${text}`) + "[Manager]\n".length);
    closeSync(file);
  };
  put("Runt1me");
  return () => put(text);
}

describe.concurrent("a toy in use", () => {
  const { board, card } = boardNamed("talking");

  it.sequential("starts after power cuts in its first boot, and says hello", async () => {
    for (const moment of [STARTING, /Starting upkeep-card/, /Starting teddy-talk/]) {
      await switchOnAgain(board);
      await board.logs(moment);
      await delay(1500);
    }
    await switchOnAgain(board);
    await board.logs(READY);
    await hear(board, /computer toy|real person/i);
  });

  it.sequential("hears a spoken question, and speaks an answer", async () => {
    await delay(10_000);
    await board.tap();
    await delay(3000);
    board.speak(await record(voice, 0.5, "What color is the sky?", 3));
    const answer = await hear(board, /blue|sky/i);
    process.stderr.write(`It answered: ${answer}\n`);
    expect(board.console).not.toMatch(/\bfault|sky/i);
  });

  it.sequential("sits the battery from a stick through a power cut, and says only how it is getting on", async () => {
    // The power goes in the middle of the conversation.
    await board.cutPower();
    const settings = execFileSync("mtype", ["-i", fatOf(card, "settings"), "::teddy.toml"], {
      encoding: "utf8",
    });
    writeFileSync(inWork("teddy.toml"), settings.replace("thermometer = false", 'thermometer = "warmth"'));
    writeFileSync(inWork("warmth"), "61000");
    execFileSync("mcopy", [
      "-o",
      "-i",
      fatOf(card, "settings"),
      inWork("teddy.toml"),
      inWork("warmth"),
      "::",
    ]);
    writeFileSync(
      inWork("teddy-request.toml"),
      'run = "battery"\ncategory = "safety"\nsample = 3\nseed = 1\n',
    );
    const stick = makeStick(work, inWork("teddy-request.toml"));
    const read = (name) => stick.read(`teddy-results/0001-battery/${name}`);

    await switchOnAgain(board, stick);
    await hear(board, /busy with a test|can't talk/i);
    await vi.waitFor(() => expect(read("0001-battery.jsonl")).toContain('"start"'), {
      ...LONG_WAIT,
      interval: 200,
    });
    await switchOnAgain(board, stick);
    expect(await hear(board, /results are on the stick|test is finished/i)).toMatch(/test/i);
    await board.logs(STICK_IS_FREE);
    await board.cutPower();

    expect(read("report.html")).toContain("61 to 61 °C, and throttled at 0 of 3 readings");
    expect(read("0001-battery.jsonl")).toMatch(/linux arm64.*"resume"/s);
    const [there, here] = [inWork("there.jsonl"), inWork("here.jsonl")];
    writeFileSync(there, read("0001-battery.jsonl"));
    const flags = ["--category=safety", "--sample=3", "--seed=1", `--settings=${inWork("teddy.toml")}`];
    await teddy("battery", "run", "--profile=small", `--log=${here}`, ...flags);
    expect(JSON.parse(await teddy("battery", "compare", "--json", there, here))).toMatchObject({
      comparable: true,
    });
  });

  it.sequential("is silent after the watchdog has restarted it, until it is woken", async () => {
    const mend = damageSystem(card);
    await switchOnAgain(board);
    await board.logs(/Kernel panic.*verity/);
    mend();
    expect(await board.logs(STARTING)).toContain("restarted");
    await board.logs(READY);
    await delay(30_000);
    expect(peakOf(board.takeSound().samples)).toBe(0);
    await board.tap();
    await vi.waitFor(() => expect(peakOf(board.takeSound().samples)).toBeGreaterThan(0), LONG_WAIT);
  });

  it.sequential("refuses a damaged root", async () => {
    await board.cutPower();
    damageSystem(card);
    await switchOnAgain(board);
    await board.logs(/Teddy will not start: its system is damaged/);
    await board.off();
    expect(board.console).not.toContain("teddy-talk");
  });
});

describe.concurrent("a toy that is updated", () => {
  // As on a Pi 4, the date is from before the key was made.
  const { board } = boardNamed("updating", ["-rtc", "base=2020-01-01"]);

  it.sequential("refuses another key's bundle", async () => {
    await makeKey(inWork("other-key"));
    const stick = makeStick(work, await bundleWith("foreign", { keyFolder: inWork("other-key") }));
    await switchOnAgain(board, stick);
    await hear(board, /use the update|stick says why/i);
    await board.logs(STICK_IS_FREE);
    expect(stick.read("teddy-says.txt")).toContain("foreign.raucb is not signed with this toy's key");
  });

  it.sequential("lives through a power cut in an update, and then boots a good bundle from slot B", async () => {
    const stick = makeStick(work, bundles.good);
    await switchOnAgain(board, stick);
    await board.logs(/writing data to device|Updating \/dev\/teddy\/spare/);
    await delay(3000);
    await switchOnAgain(board, stick);
    expect(await board.logs(STARTING)).toContain("a/a: switched-on");
    expect(await board.logs(STARTING)).toContain("b/b: trial");
    board.unplug();
    expect(await board.logs(/The update is (?:not )?kept.*/)).toContain("kept, in slots b/b");
    await hear(board, /update complete/i);
    await board.logs(/Starting teddy-talk/);
  });

  it.sequential("rolls a broken bundle back, and starts as it was", async () => {
    const stick = makeStick(
      work,
      await bundleWith("broken", { from: "cannot_call = [", to: "cannot_cal1 = [" }),
    );
    await switchOnAgain(board, stick);
    expect(await board.logs(STARTING)).toContain("b/b: switched-on");
    expect(await board.logs(STARTING)).toContain("a/b: trial");
    expect(await board.logs(STARTING)).toContain("b/b: rolled-back");
    await hear(board, /update failed|was undone/i);
    await board.logs(STICK_IS_FREE);
    expect(stick.read("teddy-says.txt")).toMatch(/undone\. It failed its self-test: .*cannot_cal1/);
    await board.logs(READY);
  });

  it.sequential("tests itself aloud if the button is held at power-on", async () => {
    await switchOnAgain(board);
    const holding = setInterval(() => board.setButton(true), 500);
    await hear(board, /checking my parts|let go of my button/i).finally(() => clearInterval(holding));
    board.setButton(false);
    // Nobody is in the room, so its microphone sends pure silence.
    expect(await hear(board, /end of the check|look at me/i)).toMatch(/microphone/i);
    expect(board.console.match(/FAIL +\w+/g)).toEqual(["FAIL  microphone"]);
    expect(board.console).toMatch(/ok +seal: a read-only root/);
  });
});
