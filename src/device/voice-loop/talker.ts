import { EngineFault } from "../../models/index.ts";
import { type Approved, approvedText } from "../../safety/index.ts";
import { chime, type Playback, type Speaker, type Voice } from "../../speech/index.ts";

export interface TalkerParts {
  readonly voice: Voice;
  readonly speaker: Speaker;
  /** Its audio is prepared, so it plays when the voice is down. */
  readonly faultLine: readonly Approved[];
  readonly onFault: (fault: EngineFault) => void;
}

export interface Speech {
  /** The sentences that were heard to their end. */
  readonly played: readonly Approved[];
  /** By `performance.now()`. Undefined if it was stopped before any sound. */
  readonly firstSoundAt: number | undefined;
}

type Sentences = AsyncIterable<Approved> | Iterable<Approved>;

/** The one path to the speaker. It takes only what the safety layer has approved. */
export class Talker {
  readonly #parts: TalkerParts;

  constructor(parts: TalkerParts) {
    this.#parts = parts;
  }

  chime(): void {
    const { speaker } = this.#parts;
    speaker.flush();
    speaker.play(chime(speaker.sampleRate));
  }

  /** Resolves when the last sentence has been heard, or `signal` has stopped it. */
  async say(sentences: Sentences, signal: AbortSignal, onSound: () => void = () => {}): Promise<Speech> {
    const { voice, speaker, faultLine, onFault } = this.#parts;
    const queued: { sentence: Approved; playback: Playback }[] = [];
    const queue = async (sentence: Approved): Promise<void> => {
      const samples = await voice.synthesize(approvedText(sentence));
      signal.throwIfAborted();
      if (queued.push({ sentence, playback: speaker.play(samples) }) === 1) onSound();
    };
    const flush = (): void => speaker.flush();
    signal.addEventListener("abort", flush);
    try {
      await overlapping(sentences, queue).catch((error) => {
        if (signal.aborted || !(error instanceof EngineFault)) throw error;
        onFault(error);
        return overlapping(faultLine, queue);
      });
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    const wasHeard = await Promise.all(queued.map(({ playback }) => playback.finished));
    signal.removeEventListener("abort", flush);
    return {
      played: queued.filter((_, index) => wasHeard[index]).map(({ sentence }) => sentence),
      firstSoundAt: queued[0]?.playback.startsAt,
    };
  }

  sayFaultLine(signal: AbortSignal, onSound?: () => void): Promise<Speech> {
    return this.say(this.#parts.faultLine, signal, onSound);
  }
}

/** Does `work` on each sentence in order, while the next is already being drafted. */
async function overlapping(sentences: Sentences, work: (sentence: Approved) => Promise<void>): Promise<void> {
  const iterator = (async function* () {
    yield* sentences;
  })();
  try {
    for (let next = await iterator.next(); !next.done; ) {
      [, next] = await Promise.all([work(next.value), iterator.next()]);
    }
  } finally {
    // Not awaited: after a fault the child should not also wait for a sentence that will never be said.
    iterator.return().catch(() => {});
  }
}
