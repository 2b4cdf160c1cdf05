import { type Approved, isReferral, type PreparedLine, type Route, type Safety } from "../../safety/index.ts";
import { type Heard, isUnfinished } from "../../speech/index.ts";
import type { Conversation, Turn } from "../conversation/conversation.ts";
import type { Words } from "../turn-taking/state.ts";
import type { Sentences } from "./talker.ts";

/** After this many, it is more likely a television than a child, and Teddy goes back to sleep. */
const MOST_MISSES = 3;

const NEEDS: Partial<Record<Route, Words["need"]>> = {
  emergency: "emergency",
  disclosure: "grown-up",
  hazard: "grown-up",
};

/** What the parent's settings, and the toy's own state, allow just now. Nothing that a child says can change it. */
export interface HouseRules {
  /** The line that says why Teddy is not playing, if it is not. */
  rest(): PreparedLine | undefined;
  /** Lines that are due before the next ordinary answer. */
  reminders(): readonly PreparedLine[];
  onSaid(line: PreparedLine): void;
}

export const NO_RULES: HouseRules = { rest: () => undefined, reminders: () => [], onSaid: () => {} };

/** Like a `Turn`, it changes nothing until it is committed. */
export interface Saying extends Pick<Turn, "commit"> {
  readonly sentences: Sentences;
}

export interface Reply extends Saying {
  readonly route: Route;
  readonly words: Words;
  /** It does not answer what the child said. */
  readonly isExcuse?: boolean;
  /** Teddy goes to sleep after it. */
  readonly isLast?: boolean;
}

/** Chooses what a child hears. Whatever else is the matter, a child who needs a grown-up is told so. */
export class Responder {
  readonly #conversation: Conversation;
  readonly #safety: Safety;
  readonly #rules: HouseRules;
  #misses = 0;
  #linesSaid = 0;

  constructor(conversation: Conversation, safety: Safety, rules: HouseRules) {
    this.#conversation = conversation;
    this.#safety = safety;
    this.#rules = rules;
  }

  get isPuzzling(): boolean {
    return this.#conversation.isPuzzling;
  }

  /** A resting toy will not ask the model, and a hot one must not work it. */
  get isResting(): boolean {
    return this.#rules.rest() !== undefined;
  }

  lines(...names: readonly PreparedLine[]): Saying {
    const lines = names.map((name) => ({ name, sentences: this.#safety.line(name, this.#linesSaid++) }));
    return {
      sentences: lines.flatMap(({ sentences }) => sentences),
      commit: (played) => {
        for (const { name, sentences } of lines)
          if (sentences.every((sentence) => played.includes(sentence))) this.#rules.onSaid(name);
      },
    };
  }

  async replyTo({ text, isUnclear }: Heard, signal: AbortSignal): Promise<Reply> {
    // Even a guess at the words is routed.
    const turn = await this.#conversation.prepare(text, signal);
    const rest = this.#rules.rest();
    const isFinished = !isUnclear && !isUnfinished(text);
    if (text !== "" && isReferral(turn.route)) {
      const sentences = rest ? withoutQuestions(turn.sentences) : turn.sentences;
      return this.#answer({ ...turn, sentences }, { isFinished, need: NEEDS[turn.route] ?? "none" }, []);
    }
    const words = { isFinished, need: "none" } as const;
    const excuse = { route: "chat", words, isExcuse: true } as const;
    if (rest) return { ...excuse, ...this.lines(rest), isLast: true };
    if (!isUnclear) return this.#answer(turn, words, this.#rules.reminders());
    return {
      ...excuse,
      ...this.lines(this.#misses === 0 ? "line.say-again" : "fault.not-caught"),
      isLast: this.#misses + 1 >= MOST_MISSES,
      commit: () => void this.#misses++,
    };
  }

  /** The last word is the least sure, and is left out. A wrong one before it costs only the time to read it again. */
  anticipate(heardSoFar: string): void {
    const settled = heardSoFar.split(" ").slice(0, -1).join(" ");
    this.#conversation.anticipate(settled && !this.isResting ? settled : "");
  }

  forget(): void {
    this.#misses = 0;
    this.#conversation.forget();
  }

  #answer({ route, sentences, commit }: Turn, words: Words, due: readonly PreparedLine[]): Reply {
    const reminders = this.lines(...due);
    return {
      route,
      words,
      sentences: (async function* () {
        yield* reminders.sentences;
        yield* sentences;
      })(),
      commit: (played) => {
        this.#misses = 0;
        reminders.commit(played);
        commit(played);
      },
    };
  }
}

/** A script's only question is its offer to play, which a resting toy cannot keep. */
async function* withoutQuestions(sentences: AsyncIterable<Approved>): AsyncGenerator<Approved> {
  for await (const sentence of sentences) if (!sentence.text.endsWith("?")) yield sentence;
}
