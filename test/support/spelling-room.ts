import { expect, vi } from "vitest";
import { Conversation, NO_RULES, Responder, Talker, VoiceLoop } from "../../src/device/index.ts";
import { FRAME_MS, RecordingSink, Speaker } from "../../src/speech/index.ts";
import { ScriptedModel, SpellingVoice, spelledIn } from "./fakes.ts";
import { safetyWith } from "./safety.ts";

export const safety = safetyWith();
const WHISPER = "_".charCodeAt(0) / 128;
const PREPARED = new Set(safety.book.sentences.map(({ text }) => text));

/** A toy on fake timers, in a room where speech is spelt, one letter to a frame. A "~" is a mumble, and a "_" is too soft to detect. */
export function startToy(
  drafts,
  { wake = "button", rules = NO_RULES, secrets = [], cancelsEcho = false, charactersASecond = 100 } = {},
) {
  const letters = [];
  const microphone = {
    isMissing: false,
    async *frames(signal) {
      for (let positionMs = 0; !signal.aborted; positionMs += FRAME_MS) {
        const capturedAt = performance.now();
        await new Promise((resolve) => setTimeout(resolve, FRAME_MS));
        const code = letters.shift()?.charCodeAt(0) ?? 0;
        const { isMissing } = this;
        yield { samples: Float32Array.of(isMissing ? 0 : code / 128), positionMs, capturedAt, isMissing };
      }
    },
  };
  const detector = {
    score: vi.fn(async (frames) => frames.map(([sample]) => (sample === WHISPER ? 0 : Math.ceil(sample)))),
  };
  const transcriber = {
    transcribe: vi.fn(async (samples) => {
      const text = spelledIn({ samples });
      return { text: text.replaceAll("~", ""), chanceOfNoWords: 0, confidence: text.includes("~") ? -2 : 0 };
    }),
  };
  const voice = new SpellingVoice();
  const withPrepared = (how) => (text) => (PREPARED.has(text) ? new SpellingVoice() : voice)[how](text);
  const sink = new RecordingSink(charactersASecond);
  const [turns, statuses, captions, onFault, model] = [[], [], [], vi.fn(), new ScriptedModel(...drafts)];
  const conversation = new Conversation({ safety, model, secrets, onFault });
  const talker = new Talker({
    voice: { synthesize: withPrepared("synthesize"), stream: withPrepared("stream") },
    speaker: new Speaker(sink),
    faultLine: safety.line("fault.engine"),
    onFault,
    onSentence: ({ text }) => captions.push(text),
  });
  const observer = {
    onFault,
    onTurn: (turn) => turns.push(turn),
    onStatus: (status) => statuses.push(status),
  };
  const responder = new Responder(conversation, safety, rules);
  const loop = new VoiceLoop({
    microphone,
    detector,
    transcriber,
    responder,
    talker,
    wake,
    cancelsEcho,
    observer,
  });
  const stop = new AbortController();
  loop.run(stop.signal).catch(expect.unreachable);
  return {
    ...{ loop, microphone, detector, transcriber, voice, talker, model, conversation, sink, stop },
    ...{ turns, statuses, captions, onFault },
    played: () => spelledIn(sink.audio),
    /** The child says `words`, and then the room is quiet for `ms`. */
    async hears(words, ms = 4000) {
      letters.push(...words);
      await vi.advanceTimersByTimeAsync(words.length * FRAME_MS + ms);
    },
  };
}
