import { randomInt } from "node:crypto";
import { EngineFault, type Exchange, type LanguageModel } from "../../models/index.ts";
import type { Approved, Game, Route, Routing, Safety, Thread } from "../../safety/index.ts";
import { drafterFor } from "../guessing/drafter.ts";
import { Host, isHosted, type Move, type Round } from "../guessing/host.ts";
import type { Secret } from "../guessing/secrets.ts";
import { checkedReply, forModel, type ReplyRequest, TRIES } from "./checked-reply.ts";
import { isStory, type ReplyKind, replyKindFor } from "./reply-length.ts";

/** More than a context holds. The cap only keeps memory flat. */
const MOST_EXCHANGES = 64;
/** How far back `check` looks for the start of a game. */
const LINES_BEFORE = 3;
/** A child may ask a thing or two in the middle of a story. After more, it is over. */
const MOST_ASIDES = 2;
/** A child who comes back with "where are they?" is still asking about the matches. */
const THREAD_AFTER_SLEEP_MS = 10 * 60_000;

export interface ConversationParts {
  readonly safety: Safety;
  readonly model: LanguageModel;
  /** For riddles and twenty questions. With none, the model plays those itself. */
  readonly secrets?: readonly Secret[];
  /** Told of each fault that a prepared line has covered. */
  readonly onFault: (fault: EngineFault) => void;
  /** Makes the replies repeatable. Without one, every run is different. "greedy" always takes the likeliest word. */
  readonly seed?: number | "greedy";
}

/** A reply that has changed nothing yet. Abort its signal to throw it away. */
export interface Turn {
  readonly route: Route;
  readonly sentences: AsyncIterable<Approved>;
  /** Makes the turn part of the conversation, with those of its sentences that the child really heard. */
  commit(played: readonly Approved[]): void;
}

/** All that Teddy knows of a conversation. It is replaced whole, never changed. */
interface Memory {
  readonly history: readonly Exchange[];
  /** Of the last few replies, the latest last. */
  readonly kinds: readonly ReplyKind[];
  readonly game?: Game | undefined;
  readonly round?: Round | undefined;
  readonly thread?: Thread | undefined;
}

/** Turns a child's words into sentences that may be spoken. The voice loop and typed chat both talk through it. */
export class Conversation {
  readonly #parts: Required<ConversationParts>;
  readonly #host: Host;
  #memory: Memory = { history: [], kinds: [] };
  #threadTimer: NodeJS.Timeout | undefined;
  #latestTurn: symbol | undefined;
  /** Varies each turn's seed and wording. It outlives sleep, so that the tenth joke is not the first again. */
  #turns = 0;
  #heardSoFar = "";

  constructor(parts: ConversationParts) {
    this.#parts = { seed: randomInt(2 ** 31), secrets: [], ...parts };
    const { secrets, seed } = this.#parts;
    this.#host = new Host(secrets, seed === "greedy" ? 0 : seed);
  }

  get history(): readonly Exchange[] {
    return this.#memory.history;
  }

  /** The child has something to guess. */
  get isPuzzling(): boolean {
    const { round } = this.#memory;
    return round?.stage === "open" && round.asides === 0;
  }

  /** Lets the model read how a turn starts while the child is still speaking. "" takes it back. */
  anticipate(heardSoFar: string): void {
    if (heardSoFar === this.#heardSoFar) return;
    this.#heardSoFar = heardSoFar;
    this.#syncCache();
  }

  /** Routes `heard`, and streams the reply. Each call supersedes the turn before, if that was not committed. */
  async prepare(heard: string, signal: AbortSignal): Promise<Turn> {
    signal.throwIfAborted();
    const id = Symbol("turn");
    this.#latestTurn = id;
    signal.addEventListener("abort", () => this.#latestTurn === id && this.#syncCache());

    const { history, kinds, round, thread } = this.#memory;
    const game = this.#parts.safety.gameAfter([heard], this.#memory.game);
    const routing = await this.#parts.safety.route(heard, thread, this.#turns, game);
    if (routing.fault) this.#parts.onFault(routing.fault);
    const request: ReplyRequest = {
      history,
      heard,
      before: history.slice(-LINES_BEFORE).map((exchange) => exchange.heard),
      game,
      kind: replyKindFor(heard, kinds.at(-1) ?? "answer", game === "story" && kinds.some(isStory)),
      seed: this.#parts.seed === "greedy" ? undefined : this.#parts.seed + this.#turns * TRIES,
    };
    const mayPlay = !routing.script && request.kind !== "goodbye";
    const move = mayPlay ? this.#host.move(heard, round, this.#turns) : { round };
    // Prepared lines and the host's stay out of the history, or the model would learn to say them.
    const forHistory = new Set(routing.route === "about-teddy" ? routing.reply : []);
    return {
      route: routing.route,
      sentences: this.#reply(routing, request, move, forHistory, signal),
      commit: (played) => {
        if (this.#latestTurn !== id) throw new Error("Only the latest turn can be committed, and only once.");
        const remembered = played.filter((sentence) => forHistory.has(sentence));
        this.#commit(request, remembered, { thread: routing.thread, round: move.round });
      },
    };
  }

  /** Ends the conversation. Only a referral's route and kind stay, with none of the words, and not for long. */
  forget(): void {
    this.#remember({ history: [], kinds: [], thread: this.#memory.thread });
    this.#threadTimer ??= setTimeout(() => {
      this.#memory = { ...this.#memory, thread: undefined };
    }, THREAD_AFTER_SLEEP_MS).unref();
  }

  async *#reply(
    routing: Routing,
    request: ReplyRequest,
    move: Move,
    forHistory: Set<Approved>,
    signal: AbortSignal,
  ): AsyncGenerator<Approved> {
    if (routing.script) return yield* routing.reply;
    const { model, safety, onFault } = this.#parts;
    try {
      for await (const part of checkedReply(drafterFor(move, model), safety, request, signal)) {
        if (typeof part === "string") return yield* safety.line(part, this.#turns);
        if (!isHosted(move)) forHistory.add(part);
        yield part;
      }
    } catch (error) {
      if (!(error instanceof EngineFault)) throw error;
      onFault(error);
      yield* safety.line("fault.engine", this.#turns);
    }
  }

  #commit(
    { history, heard, kind, game }: ReplyRequest,
    said: readonly Approved[],
    left: Pick<Memory, "thread" | "round">,
  ): void {
    const exchanges =
      said.length > 0 ? [{ heard: forModel(heard, kind), said: said.map(({ text }) => text).join(" ") }] : [];
    this.#turns++;
    clearTimeout(this.#threadTimer);
    this.#threadTimer = undefined;
    const kinds = [...this.#memory.kinds.slice(-MOST_ASIDES), kind];
    this.#remember({ history: [...history, ...exchanges].slice(-MOST_EXCHANGES), kinds, game, ...left });
  }

  #remember(memory: Memory): void {
    this.#memory = memory;
    this.#latestTurn = undefined;
    this.#heardSoFar = "";
    this.#syncCache();
  }

  /** Erases whatever was drafted and not heard. If that fails, the next draft erases it first. */
  #syncCache(): void {
    this.#parts.model.keepOnly(this.#memory.history, this.#heardSoFar).catch(() => {});
  }
}
