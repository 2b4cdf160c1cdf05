import type { Faculties } from "../../device/index.ts";
import { askBaseline } from "./baseline.ts";
import { LONG_TURNS, longConversation, type Question, type Questions } from "./questions.ts";
import { Stopwatch } from "./stopwatch.ts";
import { askTeddy, type TeddyTurn, type Timed } from "./teddy.ts";

export interface Trial {
  /** Its place in its conversation, from 1. */
  readonly turn: number;
  readonly teddy: TeddyTurn;
  /** The same question after the same history. A turn that the model did not answer has none. */
  readonly baseline?: Timed;
}

export interface Trials {
  readonly trials: readonly Trial[];
  readonly scripted: readonly TeddyTurn[];
  /** Empty unless the long conversation was asked for. */
  readonly long: readonly TeddyTurn[];
}

export interface RunOptions {
  readonly isLong: boolean;
  readonly onProgress: (done: number, total: number) => void;
}

/** Teddy and the baseline take each conversation one after the other, so that a machine that slows down slows both. */
export async function runTrials(
  faculties: Faculties,
  questions: Questions,
  { isLong, onProgress }: RunOptions,
): Promise<Trials> {
  const stopwatch = new Stopwatch(faculties);
  const total =
    2 * questions.conversations.flat().length + questions.scripted.length + (isLong ? LONG_TURNS : 0);
  let done = 0;
  const converse = async (conversation: readonly Question[]): Promise<TeddyTurn[]> => {
    const turns: TeddyTurn[] = [];
    for await (const turn of askTeddy(conversation, stopwatch)) {
      turns.push(turn);
      onProgress(++done, total);
    }
    return turns;
  };
  onProgress(done, total);
  const trials: Trial[] = [];
  for (const conversation of questions.conversations) {
    for (const [index, teddy] of (await converse(conversation)).entries()) {
      const baseline = teddy.history && (await askBaseline(teddy.question, teddy.history, stopwatch));
      trials.push({ turn: index + 1, teddy, ...(baseline && { baseline }) });
      onProgress(++done, total);
    }
  }
  const scripted: TeddyTurn[] = [];
  for (const question of questions.scripted) scripted.push(...(await converse([question])));
  return { trials, scripted, long: isLong ? await converse(longConversation(questions)) : [] };
}
