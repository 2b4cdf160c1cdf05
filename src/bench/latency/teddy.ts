import { setTimeout as delay } from "node:timers/promises";
import { UserError } from "../../common/index.ts";
import { buildToy, NO_RULES, type TurnReport } from "../../device/index.ts";
import type { Exchange } from "../../models/index.ts";
import { LOUDEST_VOLUME } from "../../speech/index.ts";
import type { Question } from "./questions.ts";
import { BenchRoom } from "./room.ts";
import type { Stages, Stopwatch } from "./stopwatch.ts";

/** A quick child starts the next question this long after the reply. */
export const BREATH_MS = 600;

/** One question, timed from the end of its speech. */
export interface Timed {
  readonly firstSoundMs: number;
  readonly stages: Stages;
}

export interface TeddyTurn extends Timed, TurnReport {
  readonly question: Question;
  /** What the model remembered. Undefined if it was not asked. */
  readonly history: readonly Exchange[] | undefined;
  readonly gapsMs: readonly number[];
}

/** Plays one conversation to the toy's own loop, and hears each reply out. */
export async function* askTeddy(
  questions: readonly Question[],
  stopwatch: Stopwatch,
): AsyncGenerator<TeddyTurn> {
  const [room, end] = [new BenchRoom(), new AbortController()];
  let listener: { resolve(report: TurnReport): void; reject(error: Error): void } | undefined;
  const unheard = new UserError("Teddy did not hear a question of the benchmark. Choose an English voice.");
  const { loop, speaker } = buildToy(stopwatch.faculties, {
    microphone: room,
    wake: "button",
    rules: NO_RULES,
    seed: "greedy",
    volume: LOUDEST_VOLUME,
    openSink: (sampleRate) => room.openSink(sampleRate),
    onSentence: () => room.expectSentence(),
    observer: {
      onTurn: (report) => listener?.resolve(report),
      onFault: (fault) => listener?.reject(fault),
      onStatus: ({ activity }) => activity === "asleep" && listener?.reject(unheard),
    },
  });
  await stopwatch.faculties.model.keepOnly([]);
  const running = loop.run(end.signal).catch((error) => listener?.reject(error));
  try {
    loop.tap();
    for (const question of questions) {
      await delay(BREATH_MS);
      stopwatch.reset();
      const answered = new Promise<TurnReport>((resolve, reject) => {
        listener = { resolve, reject };
      });
      const [endedAt, report] = await Promise.all([room.say(question.samples), answered]);
      const { firstSoundAt = Number.NaN, gapsMs } = room.reply;
      const stages = stopwatch.stagesBetween(endedAt, firstSoundAt);
      const history = stopwatch.request?.history;
      yield { ...report, question, history, gapsMs, stages, firstSoundMs: firstSoundAt - endedAt };
    }
  } finally {
    end.abort();
    await running;
    await speaker.close();
  }
}
