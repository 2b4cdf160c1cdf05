import type { Faculties } from "../../device/index.ts";
import type { DraftRequest } from "../../models/index.ts";

/** In order, from the end of the child's speech to the first sound. */
export const STAGES = ["pause", "transcribe", "route", "read", "write", "check", "voice", "speaker"] as const;
export type Stages = Readonly<Record<(typeof STAGES)[number], number>>;

/** The detector takes this long to notice that a voice has stopped, so a transcription begun sooner is not of the whole turn. */
const LOOK_LAG_MS = 100;

type Mark = "hearing" | "heard" | "asked" | "token" | "voicing" | "voiced";

/** Times engines from outside, so that the toy is measured as it is, and a baseline in the same way. */
export class Stopwatch {
  readonly faculties: Faculties;
  #marks: { readonly mark: Mark; readonly at: number }[] = [];
  #request: DraftRequest | undefined;

  constructor(faculties: Faculties) {
    const { transcriber, model, voice } = faculties;
    this.faculties = {
      ...faculties,
      transcriber: {
        transcribe: (samples, signal) =>
          this.#timing("hearing", "heard", () => transcriber.transcribe(samples, signal)),
      },
      model: {
        keepOnly: (...known) => model.keepOnly(...known),
        draft: (request, signal) => {
          this.#request = request;
          return this.#timingEach("asked", "token", model.draft(request, signal));
        },
      },
      voice: {
        ...voice,
        synthesize: (text) => this.#timing("voicing", "voiced", () => voice.synthesize(text)),
        stream: (text) => this.#timingEach("voicing", "voiced", voice.stream(text)),
      },
    };
  }

  /** What the model was last asked since `reset`. */
  get request(): DraftRequest | undefined {
    return this.#request;
  }

  reset(): void {
    [this.#marks, this.#request] = [[], undefined];
  }

  /** They add up to the whole wait. One that was skipped takes no time, and a second transcription counts with the first. */
  stagesBetween(speechEndedAt: number, firstSoundAt: number): Stages {
    const before = this.#marks.filter(({ at }) => at < firstSoundAt);
    const lastTry = before.slice(before.findLastIndex(({ mark }) => mark === "hearing"));
    const firstTry = before.find(({ mark, at }) => mark === "hearing" && at >= speechEndedAt + LOOK_LAG_MS);
    const first = (name: Mark): number => lastTry.find(({ mark }) => mark === name)?.at ?? 0;
    const last = (name: Mark, until: number): number =>
      lastTry.findLast(({ mark, at }) => mark === name && at <= until)?.at ?? 0;
    const voicing = first("voicing");
    let reached = speechEndedAt;
    const upTo = (at: number): number => {
      const ms = Math.max(0, at - reached);
      reached += ms;
      return ms;
    };
    return {
      pause: upTo(firstTry?.at ?? first("hearing")),
      transcribe: upTo(last("heard", voicing)),
      route: upTo(first("asked") || voicing),
      read: upTo(first("token")),
      write: upTo(last("token", voicing)),
      check: upTo(voicing),
      voice: upTo(first("voiced")),
      speaker: upTo(firstSoundAt),
    };
  }

  #mark(mark: Mark): void {
    this.#marks.push({ mark, at: performance.now() });
  }

  async #timing<T>(start: Mark, end: Mark, work: () => Promise<T>): Promise<T> {
    this.#mark(start);
    const result = await work();
    this.#mark(end);
    return result;
  }

  async *#timingEach<T>(start: Mark, each: Mark, items: AsyncIterable<T>): AsyncGenerator<T> {
    this.#mark(start);
    for await (const item of items) {
      this.#mark(each);
      yield item;
    }
  }
}
