import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { LONGEST_THOUGHT_MS, LONGEST_TURN_MS, PAUSE_MS } from "../../src/device/turn-taking/end-of-turn.ts";
import { initialState, isAwake } from "../../src/device/turn-taking/state.ts";
import { advance, FOLLOW_UP_MS, LONGEST_REPLY_MS } from "../../src/device/turn-taking/turn-taking.ts";
import { FRAME_MS } from "../../src/speech/index.ts";

const [ASLEEP, AWAKE] = [initialState(), initialState({ isAwake: true })];
const WORDS = {
  urgent: { isFinished: false, need: "emergency" },
  telling: { isFinished: true, need: "grown-up" },
  finished: { isFinished: true, need: "none" },
  unfinished: { isFinished: false, need: "none" },
};
const voice = (ms, score = 0.9) => ({ ms, score });
const quiet = (ms) => ({ ms, score: 0 });
const SAYS_A_LINE = [voice(960), quiet(PAUSE_MS.finished)];
const TAP = ["pressed", "released"];

/** Plays stretches of sound and named events from `state`, and returns where they lead. */
function play(state, ...steps) {
  const effects = [];
  let at = 0;
  const happen = (event) => {
    const [next, ...caused] = advance(state, { ...event, at });
    effects.push(...caused.map((effect) => ({ ...effect, at, during: state.phase.name })));
    state = next;
  };
  for (const step of steps) {
    if (typeof step === "string" && step in WORDS) happen({ type: "understood", words: WORDS[step] });
    else if (typeof step === "string") happen({ type: step });
    else
      for (const end = at + step.ms; at < end; at += FRAME_MS) happen({ type: "frame", voice: step.score });
  }
  return { state, effects, did: effects.map(({ type }) => type).join(" ") };
}

it("begins an answer at the first short silence, with the sound from before the first word", () => {
  const { effects } = play(AWAKE, quiet(3200), ...SAYS_A_LINE);
  expect(effects).toMatchObject([
    { type: "answer", from: 2688, voiceEndedAt: 4160, to: 4160 + PAUSE_MS.early },
  ]);
});

it("waits longer for an answer by its patience, and then apologizes", () => {
  const waitsFor = (ms) => play(initialState({ isAwake: true, patience: 3 }), ...SAYS_A_LINE, quiet(ms)).did;
  expect(waitsFor(2.9 * LONGEST_THOUGHT_MS)).not.toContain("apologize");
  expect(waitsFor(3.1 * LONGEST_THOUGHT_MS)).toContain("apologize");
});

describe("an answer that was begun early", () => {
  const BREATH = [voice(960), quiet(PAUSE_MS.early)];

  it.each(Object.keys(WORDS))(
    "is taken back by the least sound within the pause, though the words are %s",
    (words) => {
      const rest = quiet(PAUSE_MS.finished - PAUSE_MS.early - FRAME_MS);
      const { did, effects } = play(AWAKE, ...BREATH, words, rest, voice(32, 0.35), quiet(PAUSE_MS.early));
      expect([did, effects[2].from]).toEqual(["answer cancel answer", effects[0].from]);
    },
  );

  it("sets no deadline on a child by half a sentence", () => {
    const goesOn = Array.from({ length: 40 }, () => [voice(640), "finished"]).flat();
    expect(play(AWAKE, ...BREATH, "telling", ...goesOn).did).not.toMatch(/go-ahead/);
  });

  it("is begun again at the full pause if it found no words, and not before", () => {
    const { effects } = play(AWAKE, ...BREATH, "nothing-heard", quiet(2000));
    expect(effects.map(({ to }) => to - 960)).toEqual([PAUSE_MS.early, PAUSE_MS.finished]);
  });

  it("is not begun in sleep", () => {
    expect(play(ASLEEP, ...SAYS_A_LINE).effects).toMatchObject([{ to: 960 + PAUSE_MS.finished }]);
  });
});

it.each([
  ["a finished sentence", [], "finished", PAUSE_MS.finished],
  ["an unfinished one", [], "unfinished", PAUSE_MS.unfinished],
  ["any, while the button is held", ["pressed"], "finished", PAUSE_MS.held],
  ["an emergency, held or not", ["pressed"], "urgent", PAUSE_MS.finished],
])("lets a reply be heard after the right pause for %s", (_, before, words, pauseMs) => {
  const { effects } = play(AWAKE, ...before, ...SAYS_A_LINE, words, quiet(9000));
  expect(Math.abs(effects.find(({ type }) => type === "go-ahead").at - 960 - pauseMs)).toBeLessThanOrEqual(
    FRAME_MS,
  );
});

it("does not hurry a child who lets go of the button early, and speaks on", () => {
  const steps = ["pressed", voice(960), "released", voice(960), quiet(320), "finished", quiet(320)];
  expect(play(AWAKE, ...steps).did).toBe("cancel chime answer");
});

it("throws a turn away if the child goes on before the reply, and then answers all of it", () => {
  const { did, effects } = play(AWAKE, quiet(640), ...SAYS_A_LINE, "finished", quiet(640), ...SAYS_A_LINE);
  expect(did).toBe("answer go-ahead cancel answer");
  expect(effects[3].from).toBe(effects[0].from);
});

it("holds a turn until it is known to be no emergency, and then yields to speech that has come meanwhile", () => {
  expect(play(AWAKE, ...SAYS_A_LINE, ...SAYS_A_LINE, "urgent").did).toBe("answer go-ahead");
  expect(play(AWAKE, ...SAYS_A_LINE, ...SAYS_A_LINE, "finished", quiet(32)).did).toBe("answer cancel answer");
});

it("keeps a finished turn through a bump or a murmur, but lets a murmur finish a sentence", () => {
  expect(play(AWAKE, ...SAYS_A_LINE, "finished", voice(32), voice(640, 0.5)).did).toBe("answer go-ahead");
  expect(play(AWAKE, ...SAYS_A_LINE, "unfinished", voice(640, 0.5)).did).toBe("answer cancel");
});

it("does not hear its own voice, or the echo of it, even on a device that claims to cancel it", () => {
  const steps = [
    ...SAYS_A_LINE,
    "reply-started",
    quiet(320),
    voice(3200),
    "reply-ended",
    voice(160),
    quiet(3200),
  ];
  for (const cancelsEcho of [false, true])
    expect(play(initialState({ isAwake: true, cancelsEcho }), ...steps).did).toBe("answer");
});

it("lets no voice stop a script that sends a child to a grown-up", () => {
  const interrupted = (words) =>
    play(
      initialState({ isAwake: true, cancelsEcho: true }),
      ...SAYS_A_LINE,
      words,
      "reply-started",
      quiet(1280),
      voice(640),
    ).did;
  expect(["finished", "urgent", "telling"].map(interrupted)).toEqual([
    "answer go-ahead cancel",
    "answer go-ahead",
    "answer go-ahead",
  ]);
});

it("sleeps after the wait for a follow-up, which noise does not lengthen", () => {
  const noise = [quiet(FOLLOW_UP_MS - 3000), ...SAYS_A_LINE, "nothing-heard"];
  expect(play(ASLEEP, ...TAP, ...noise, quiet(1000)).state).toSatisfy(isAwake);
  expect(play(ASLEEP, ...TAP, ...noise, quiet(1400)).did).toBe("cancel chime answer sleep");
});

it("sleeps although a noise goes on for ever, and answers a child whom it followed", () => {
  const noise = Array.from({ length: 40 }, () => [voice(640, 0.35), "nothing-heard"]).flat();
  expect(play(ASLEEP, ...TAP, ...noise).did).toMatch(/^cancel chime answer answer sleep/);
  const { effects } = play(
    AWAKE,
    voice(8320),
    "finished",
    voice(8320, 0.35),
    "nothing-heard",
    voice(64, 0.35),
    "finished",
  );
  expect(effects.slice(-2)).toMatchObject([{ type: "answer", from: 0 }, { type: "go-ahead" }]);
});

it("does not let a television keep a child who needs a grown-up waiting for long", () => {
  const television = Array.from({ length: 40 }, () => [voice(640), "finished"]).flat();
  const { effects } = play(AWAKE, ...SAYS_A_LINE, voice(320), "telling", ...television);
  expect(effects.find(({ type }) => type === "go-ahead").at).toBeLessThan(25_000);
});

it("takes back a go-ahead for as long as the button is held", () => {
  const steps = [...SAYS_A_LINE, "finished", quiet(640), "pressed", quiet(960), "released", quiet(32)];
  expect(play(AWAKE, ...steps).did).toBe("answer go-ahead hold go-ahead");
});

it("does not fall asleep in the middle of a child's sentence", () => {
  expect(play(ASLEEP, ...TAP, quiet(FOLLOW_UP_MS - 500), ...SAYS_A_LINE).did).toBe("cancel chime answer");
});

it("searches all of a voice that never stops for an emergency, and in the end answers it whole", () => {
  const steps = Array.from({ length: LONGEST_TURN_MS / 960 + 4 }, () => [voice(960), "finished"]).flat();
  const { effects } = play(AWAKE, ...steps);
  const [whole, ...checks] = effects.filter(({ type }) => type === "answer").reverse();
  expect([whole.from, effects.filter(({ type }) => type === "go-ahead").length]).toEqual([0, 1]);
  for (const [index, { from }] of checks.entries()) expect(from).toBeLessThan(checks[index + 1]?.to ?? 1);
});

it("stops at the button while speaking, but loses no words to it while listening or thinking", () => {
  expect(play(AWAKE, ...SAYS_A_LINE, "reply-started", ...TAP).did).toBe("answer cancel chime");
  expect(play(AWAKE, voice(320), ...TAP, ...SAYS_A_LINE, ...TAP, ...TAP).did).toBe("answer");
});

it("asleep, keeps a call apart from the talk in the room before it, and makes no sound", () => {
  const { effects, did } = play(
    ASLEEP,
    ...SAYS_A_LINE,
    voice(320),
    "nothing-heard",
    ...SAYS_A_LINE,
    quiet(9000),
  );
  expect(did).toBe("answer answer");
  expect(effects[1].from).toBeGreaterThan(effects[0].voiceEndedAt);
});

describe("after any events", () => {
  const sound = fc.record({ ms: fc.integer({ min: 32, max: 9000 }), score: fc.constantFrom(0, 0.5, 0.9) });
  const named = fc.constantFrom(
    ...TAP,
    ...Object.keys(WORDS),
    "called",
    "whispered",
    "nothing-heard",
    "reply-started",
    "reply-ended",
    "dismissed",
  );
  const start = fc.record({ cancelsEcho: fc.boolean() }).map(initialState);
  const holds = (property) =>
    fc.assert(fc.property(start, fc.array(fc.oneof(sound, named), { size: "medium" }), property), {
      seed: 1,
      numRuns: 100,
    });

  it("a quiet room alone brings it back to sleep, though no engine ever answers", () => {
    const longest = PAUSE_MS.finished + LONGEST_THOUGHT_MS + LONGEST_REPLY_MS + FOLLOW_UP_MS + 1000;
    holds((state, steps) => {
      expect(play(state, ...steps, quiet(longest)).state).toMatchObject({
        awakeUntil: undefined,
        phase: { name: "waiting" },
      });
    });
  });

  it("it has let no answer go ahead within a child's pause, unless the button or a limit said so", () => {
    const stretch = fc.tuple(
      fc.integer({ min: 1, max: 25 }),
      fc.integer({ min: 1, max: 24 }),
      fc.constantFrom(...Object.keys(WORDS)),
    );
    const neverCutsIn = (stretches) => {
      const steps = stretches.flatMap(([talk, pause, words]) => [
        voice(talk * FRAME_MS),
        ...Array.from({ length: pause }, () => [quiet(FRAME_MS), words]).flat(),
      ]);
      expect(play(AWAKE, ...steps).did).not.toMatch(/go-ahead|hum/);
    };
    fc.assert(fc.property(fc.array(stretch, { maxLength: 5 }), neverCutsIn), { seed: 1, numRuns: 200 });
  });

  it("it has begun no answer, and made no hum, while speaking, and has let each answer go ahead at most once", () => {
    holds((state, steps) => {
      const { effects, did } = play(state, ...steps);
      expect(
        effects.filter(
          ({ type, during }) => during === "speaking" && !["cancel", "chime", "sleep"].includes(type),
        ),
      ).toEqual([]);
      expect(
        did
          .split("answer")
          .filter(
            (stretch, index) =>
              stretch.replaceAll(/go-ahead.*?hold/g, "").split("go-ahead").length > (index ? 2 : 1),
          ),
      ).toEqual([]);
    });
  });
});
