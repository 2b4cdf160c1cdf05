import fc from "fast-check";
import { expect, it } from "vitest";
import {
  ASLEEP,
  AWAKE,
  advance,
  END_OF_TURN_MS,
  FOLLOW_UP_MS,
  isAwake,
  LONGEST_TURN_MS,
} from "../../src/device/voice-loop/turn-taking.ts";
import { FRAME_MS } from "../../src/speech/index.ts";

const voice = (ms, score = 0.9) => ({ ms, score });
const quiet = (ms) => ({ ms, score: 0 });
const SAYS_A_LINE = [voice(960), quiet(END_OF_TURN_MS)];

/** Plays stretches of sound and named events from `state`, and returns where they lead. */
function play(state, ...steps) {
  const effects = [];
  let at = 0;
  const happen = (event) => {
    const [next, ...caused] = advance(state, { ...event, at });
    state = next;
    effects.push(...caused);
  };
  for (const step of steps) {
    if (typeof step === "string") happen({ type: step });
    else
      for (const end = at + step.ms; at < end; at += FRAME_MS) happen({ type: "frame", voice: step.score });
  }
  return { state, effects, did: effects.map(({ type }) => type).join(" ") };
}

it("answers after a pause, with the sound from before the first word", () => {
  const { effects } = play(AWAKE, quiet(3200), ...SAYS_A_LINE);
  expect(effects).toEqual([{ type: "answer", from: 2688, voiceEndedAt: 4160, to: 4960 }]);
});

it("waits through a shorter pause", () => {
  expect(play(AWAKE, voice(960), quiet(END_OF_TURN_MS - 64), ...SAYS_A_LINE).did).toBe("answer");
});

it("throws a turn away if the child goes on before the reply, and then answers all of it", () => {
  const { did, effects } = play(AWAKE, quiet(640), ...SAYS_A_LINE, "may-yield", quiet(640), ...SAYS_A_LINE);
  expect(did).toBe("answer cancel answer");
  expect(effects[2].from).toBe(effects[0].from);
});

it("holds a turn until it is known to be no emergency, and then yields to speech that has come meanwhile", () => {
  expect(play(AWAKE, ...SAYS_A_LINE, ...SAYS_A_LINE).did).toBe("answer");
  expect(play(AWAKE, ...SAYS_A_LINE, ...SAYS_A_LINE, "may-yield", quiet(32)).did).toBe(
    "answer cancel answer",
  );
});

it("keeps a turn through a bump or a murmur", () => {
  expect(play(AWAKE, ...SAYS_A_LINE, "may-yield", voice(32), voice(640, 0.5)).did).toBe("answer");
});

it("does not hear its own voice, or the echo of it", () => {
  const steps = [...SAYS_A_LINE, "reply-started", voice(3200), "reply-ended", voice(160), quiet(3200)];
  expect(play(AWAKE, ...steps).did).toBe("answer");
});

it("sleeps after the wait for a follow-up, which noise does not lengthen", () => {
  const noise = [quiet(FOLLOW_UP_MS - 3000), ...SAYS_A_LINE, "nothing-heard"];
  expect(play(ASLEEP, "button", ...noise, quiet(1000)).state).toSatisfy(isAwake);
  expect(play(ASLEEP, "button", ...noise, quiet(1400)).did).toBe("cancel chime answer sleep");
});

it("does not fall asleep in the middle of a child's sentence", () => {
  expect(play(ASLEEP, "button", quiet(FOLLOW_UP_MS - 500), ...SAYS_A_LINE).did).toBe("cancel chime answer");
});

it("answers a voice that never stops", () => {
  expect(play(AWAKE, voice(LONGEST_TURN_MS + 5000)).did).toBe("answer");
});

it("stops at the button while speaking, but loses no words to it while listening or thinking", () => {
  expect(play(AWAKE, ...SAYS_A_LINE, "reply-started", "button").did).toBe("answer cancel chime");
  expect(play(AWAKE, voice(320), "button", ...SAYS_A_LINE, "button", "button").did).toBe("answer");
});

it("asleep, keeps a call apart from the talk in the room before it", () => {
  const { effects, did } = play(ASLEEP, ...SAYS_A_LINE, voice(320), "nothing-heard", ...SAYS_A_LINE);
  expect(did).toBe("answer answer");
  expect(effects[1].from).toBeGreaterThan(effects[0].voiceEndedAt);
});

it("after any sounds and presses, comes to an answer or to sleep once the room is quiet", () => {
  const sound = fc.record({ ms: fc.integer({ min: 32, max: 3000 }), score: fc.constantFrom(0, 0.5, 0.9) });
  const steps = fc.array(fc.oneof(sound, fc.constantFrom("button", "nothing-heard", "reply-ended")));
  const settles = (history) => {
    const { state } = play(ASLEEP, ...history, quiet(FOLLOW_UP_MS + 100));
    return state.phase.name === "thinking" || !isAwake(state);
  };
  fc.assert(fc.property(steps, settles), { seed: 1, numRuns: 200 });
});
