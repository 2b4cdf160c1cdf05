import { EngineFault } from "../../models/index.ts";
import { type Approved, approvedText } from "../../safety/index.ts";
import { chime, hum, type Playback, type Speaker, type Voice } from "../../speech/index.ts";
import type { Gate } from "./gate.ts";
import { untilAborted } from "./until-aborted.ts";

/** A silence this long in the middle of a reply gets a hum, so that the child knows there is more. */
const LONG_GAP_MS = 3000;

export interface TalkerParts {
  readonly voice: Voice;
  readonly speaker: Speaker;
  /** Its audio is prepared, so it plays when the voice is down. */
  readonly faultLine: readonly Approved[];
  readonly onFault: (fault: EngineFault) => void;
  /** Told of each sentence as it starts to be heard. */
  readonly onSentence?: ((sentence: Approved) => void) | undefined;
}

export interface Delivery {
  /** The first sentence is made ready meanwhile, but is not heard until this opens. */
  readonly gate?: Gate;
  readonly onSound?: () => void;
}

export interface Speech {
  /** The sentences that were heard to their end. */
  readonly played: readonly Approved[];
  /** Those that were ready, and were stopped or never begun. */
  readonly cut: readonly Approved[];
  /** By `performance.now()`. Undefined if it was stopped before any sound. */
  readonly firstSoundAt: number | undefined;
}

export type Sentences = AsyncIterable<Approved> | Iterable<Approved>;

/** A sentence that has begun to go to the speaker. */
interface Queued {
  readonly sentence: Approved;
  readonly pieces: Playback[];
  isWhole: boolean;
}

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

  hum(): void {
    const { speaker } = this.#parts;
    speaker.play(hum(speaker.sampleRate));
  }

  /** Resolves when the last sentence has been heard, or `signal` has stopped it. */
  async say(sentences: Sentences, signal: AbortSignal, { gate, onSound }: Delivery = {}): Promise<Speech> {
    const { voice, speaker, faultLine, onFault, onSentence } = this.#parts;
    const queued: Queued[] = [];
    const queue = async (sentence: Approved): Promise<void> => {
      const entry: Queued = { sentence, pieces: [], isWhole: false };
      for await (const samples of voice.stream(approvedText(sentence))) {
        if (gate && queued.length === 0) await untilAborted(gate.opened, signal);
        signal.throwIfAborted();
        const isStart = entry.pieces.length === 0;
        entry.pieces.push(speaker.play(samples, () => isStart && onSentence?.(sentence)));
        if (isStart && queued.push(entry) === 1) onSound?.();
      }
      entry.isWhole = true;
    };
    const sayAll = (all: Sentences): Promise<void> => untilAborted(overlapping(all, queue), signal);
    const flush = (): void => speaker.flush();
    signal.addEventListener("abort", flush);
    const gaps = setInterval(
      () => queued.length > 0 && speaker.quietMs >= LONG_GAP_MS && this.hum(),
      LONG_GAP_MS / 10,
    );
    try {
      await sayAll(sentences).catch((error) => {
        if (signal.aborted || !(error instanceof EngineFault)) throw error;
        onFault(error);
        return sayAll(faultLine);
      });
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      clearInterval(gaps);
    }
    const wasHeard = await Promise.all(queued.map(isHeardOut));
    signal.removeEventListener("abort", flush);
    const those = (isHeard: boolean): Approved[] =>
      queued.filter((_, index) => wasHeard[index] === isHeard).map(({ sentence }) => sentence);
    return { played: those(true), cut: those(false), firstSoundAt: queued[0]?.pieces[0]?.startsAt };
  }
}

async function isHeardOut({ pieces, isWhole }: Queued): Promise<boolean> {
  return (await Promise.all(pieces.map(({ finished }) => finished))).every(Boolean) && isWhole;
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
