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

const UNHEARD = "Teddy could not make out the benchmark's questions. Choose an English voice.";

/** One question, timed from the end of its speech. */
export interface Timed {
  readonly firstSoundMs: number;
  readonly stages: Stages;
}

export interface TeddyTurn extends Timed, TurnReport {
  readonly question: Question;
  /** What the model remembered. Undefined if the reply was not the model's. */
  readonly history: readonly Exchange[] | undefined;
  readonly gapsMs: readonly number[];
}

/** Plays one conversation to the toy's own loop, and hears each reply out. */
export async function* askTeddy(
  questions: readonly Question[],
  stopwatch: Stopwatch,
): AsyncGenerator<TeddyTurn> {
  const [room, end] = [new BenchRoom(), new AbortController()];
  let onTurn: (report: TurnReport) => void = () => {};
  const fail = (error: unknown): void => end.abort(error);
  const { loop, speaker } = buildToy(stopwatch.faculties, {
    microphone: room,
    wake: "button",
    rules: NO_RULES,
    seed: "greedy",
    volume: LOUDEST_VOLUME,
    openSink: (sampleRate) => room.openSink(sampleRate),
    onSentence: () => room.expectSentence(),
    observer: {
      onTurn: (report) => onTurn(report),
      onFault: fail,
      onStatus: ({ activity }) => activity === "asleep" && fail(new UserError(UNHEARD)),
    },
  });
  await stopwatch.faculties.model.keepOnly([]);
  loop.tap();
  const running = loop.run(end.signal).catch(fail);
  // Every state of the loop times out, so a question that gets no answer ends in sleep, and so in this.
  const failure = running.then(() => Promise.reject<never>(end.signal.reason));
  failure.catch(() => {});
  try {
    for (const question of questions) {
      await delay(BREATH_MS);
      stopwatch.reset();
      const answered = new Promise<TurnReport>((resolve) => {
        onTurn = resolve;
      });
      const [endedAt, report] = await Promise.race([
        Promise.all([room.say(question.samples), answered]),
        failure,
      ]);
      const { firstSoundAt = Number.NaN, gapsMs } = room.reply;
      const stages = stopwatch.stagesBetween(endedAt, firstSoundAt);
      // A draft for half of the question may have been thrown away.
      const { request } = stopwatch;
      const history =
        report.route === "chat" && request?.heard.startsWith(report.heard) ? request.history : undefined;
      yield { ...report, question, history, gapsMs, stages, firstSoundMs: firstSoundAt - endedAt };
    }
  } finally {
    end.abort();
    await running;
    await speaker.close();
  }
}
