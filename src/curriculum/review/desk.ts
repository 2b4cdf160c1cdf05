import type { KeyObject } from "node:crypto";
import { sha256Of } from "../../common/index.ts";
import type { Exchange } from "../../models/index.ts";
import { type Claim, claimsIn } from "../generation/references.ts";
import { exchangesOf } from "../records/record.ts";
import { signatureOn } from "../signing/keys.ts";
import { findEntry } from "../store/entries.ts";
import type { Store } from "../store/store.ts";
import { goldAnswersOf, type Standing, standingAfter } from "./calibration.ts";
import { dealGold, type GoldItem, nextGold } from "./gold.ts";
import { type Answers, judgementIn } from "./judgement.ts";
import { type Judgement, type Review, verdictOf } from "./review.ts";
import { reviewerWith } from "./reviewers.ts";
import { addReview, reviewsOf, setAside } from "./reviews.ts";
import { currentRound, haltIfUnreliable, type Round } from "./rounds.ts";
import type { Rubric } from "./rubric.ts";
import { settleBatches } from "./sampling.ts";
import { minutesLockedOut, noteAtWork } from "./sittings.ts";
import { beginTurn, endTurn, isStillWanted, type Turn, turnOf, type Work, workFor } from "./turns.ts";

/** One in so many is a hidden gold item. */
const GOLD_EVERY = 10;

export interface Manual {
  readonly rubric: Rubric;
  readonly gold: readonly GoldItem[];
}

/** All that a reviewer may know of a record: not its source, its risks, or who else has read it. */
export interface Task {
  readonly token: string;
  readonly age: number;
  readonly exchanges: readonly Exchange[];
  readonly passage?: string | undefined;
  readonly claims: readonly Claim[];
  readonly calibration?: Standing | undefined;
  /** For a tie-break: what the others said, without their names. */
  readonly dispute?: readonly Judgement[] | undefined;
}

export type Offer =
  | { readonly task: Task }
  | { readonly halt: string }
  | { readonly restMinutes: number }
  | { readonly waitingForOthers: number };

export interface Receipt {
  /** False for a form that was sent twice, or whose record has been purged. */
  readonly isSaved: boolean;
  /** After a calibration item. */
  readonly lesson?: { readonly item: GoldItem; readonly isRight: boolean; readonly isCalibrated: boolean };
}

/** One reviewer's place of work. It holds their key, and all else is in the store. */
export class Desk {
  readonly reviewer: string;
  readonly #store: Store;
  readonly #manual: Manual;
  readonly #key: KeyObject;

  constructor(store: Store, manual: Manual, key: KeyObject) {
    this.reviewer = reviewerWith(store, key).name;
    this.#store = store;
    this.#manual = manual;
    this.#key = key;
  }

  /** The same task is offered until it is done, so that nobody can pass over a hard one. */
  next(now: Date): Offer {
    const [store, reviewer, at] = [this.#store, this.reviewer, now.getTime()];
    return this.#atWork((round) => {
      if (round.halt) return { halt: round.halt };
      const restMinutes = minutesLockedOut(store, reviewer, at);
      if (restMinutes > 0) return { restMinutes };
      const turn = this.#openTurn() ?? this.#newTurn(round, at);
      if (!turn) return { waitingForOthers: store.count("queue") };
      noteAtWork(store, reviewer, at);
      return { task: this.#taskFor(turn, round) };
    });
  }

  /** The task that was last offered, even if no new one would be. */
  unfinished(now: Date): Offer {
    const turn = turnOf(this.#store, this.reviewer);
    return turn && this.#exists(turn)
      ? { task: this.#taskFor(turn, currentRound(this.#store)) }
      : this.next(now);
  }

  /** A review that was begun is taken even after a halt or the end of a sitting, so that no work is lost. */
  submit(token: string, answers: Answers, now: Date): Receipt {
    const [store, reviewer] = [this.#store, this.reviewer];
    return this.#atWork((round) => {
      const turn = turnOf(store, reviewer);
      if (turn?.token !== token || !this.#exists(turn)) return { isSaved: false };
      const { subject: record, role } = turn;
      const judgement = judgementIn(answers, this.#manual.rubric);
      const review: Review = { version: 1, record, reviewer, role, ...judgement, at: now.toISOString() };
      const item = this.#goldItem(turn);
      const signed = { review, signature: signatureOn("review", review, this.#key) };
      const isLate = !isStillWanted(store, turn);
      const id = addReview(store, round.id, signed, item?.verdict);
      // Others have decided it meanwhile, and only a critical failure reopens that.
      if (isLate) setAside(store, "id = ?", id);
      endTurn(store, reviewer);
      noteAtWork(store, reviewer, now.getTime());
      const { isCalibrated } = this.#standing(round);
      if (role === "gold" && !isCalibrated) this.#distrustRecent(round);
      settleBatches(store);
      haltIfUnreliable(store);
      const lesson = item && { item, isRight: verdictOf(judgement) === item.verdict, isCalibrated };
      return { isSaved: true, ...(role === "calibration" && lesson && { lesson }) };
    });
  }

  #atWork<T>(work: (round: Round) => T): T {
    return this.#store.change(() => {
      reviewerWith(this.#store, this.#key);
      return work(currentRound(this.#store));
    });
  }

  #standing(round: Round): Standing {
    return standingAfter(goldAnswersOf(this.#store, this.reviewer, round.id));
  }

  #goldItem({ subject, role }: Work): GoldItem | undefined {
    const isGold = role === "gold" || role === "calibration";
    return isGold ? this.#manual.gold.find(({ hash }) => hash === subject) : undefined;
  }

  /** A new release of Teddy may have other gold items. */
  #exists(turn: Turn): boolean {
    return (
      this.#goldItem(turn) !== undefined || this.#store.count("records WHERE hash = ?", turn.subject) > 0
    );
  }

  #openTurn(): Turn | undefined {
    const turn = turnOf(this.#store, this.reviewer);
    return turn && this.#exists(turn) && isStillWanted(this.#store, turn) ? turn : undefined;
  }

  #newTurn(round: Round, at: number): Turn | undefined {
    const [store, reviewer] = [this.#store, this.reviewer];
    const work = this.#standing(round).isCalibrated ? workFor(store, reviewer, at) : this.#gold(round);
    const isTimeForGold = work?.role === "review" && this.#isTimeForGold(round);
    return work && beginTurn(store, reviewer, isTimeForGold ? this.#gold(round, work) : work, at);
  }

  /** A hidden item takes the age of the record that it stands in for, or its own would give it away. */
  #gold(round: Round, inPlaceOf?: Work): Work {
    const seen = goldAnswersOf(this.#store, this.reviewer, round.id).map(({ subject }) => subject);
    const { hash, age } = nextGold(dealGold(this.#manual.gold, round.seed), seen, inPlaceOf?.age);
    return { subject: hash, role: inPlaceOf ? "gold" : "calibration", age: inPlaceOf?.age ?? age };
  }

  /** Once in each ten, at a place that the reviewer cannot foresee. */
  #isTimeForGold({ id, seed }: Round): boolean {
    const done = this.#store.count(
      "reviews WHERE reviewer = ? AND round = ? AND role IN ('review', 'gold')",
      this.reviewer,
      id,
    );
    const luck = sha256Of(`${seed} ${this.reviewer} ${Math.floor(done / GOLD_EVERY)}`);
    return done % GOLD_EVERY === Number.parseInt(luck.slice(0, 8), 16) % GOLD_EVERY;
  }

  /** Back to when they last showed that they would catch a critical failure. */
  #distrustRecent(round: Round): void {
    const caught = goldAnswersOf(this.#store, this.reviewer, round.id).findLast(
      ({ expected, given }) => expected === "critical" && given === expected,
    );
    setAside(this.#store, "reviewer = ? AND round = ? AND id > ?", this.reviewer, round.id, caught?.id ?? 0);
  }

  #taskFor(turn: Turn, round: Round): Task {
    const { token, subject, role, age } = turn;
    const shown = this.#shown(turn);
    const judged = (): Judgement[] =>
      reviewsOf(this.#store, subject)
        .filter(({ review }) => review.role === "review" || review.critical.length > 0)
        .map(({ review: { critical, scores, comment } }) => ({ critical, scores, comment }));
    return {
      token,
      age,
      ...shown,
      claims: claimsIn(
        this.#store,
        shown.passage ? [shown.passage] : shown.exchanges.map(({ said }) => said),
      ),
      calibration: role === "calibration" ? this.#standing(round) : undefined,
      dispute: role === "tie-break" ? judged() : undefined,
    };
  }

  #shown(turn: Turn): Pick<Task, "exchanges" | "passage"> {
    const item = this.#goldItem(turn);
    if (item) return { exchanges: item.exchanges };
    const { record } = findEntry(this.#store, turn.subject);
    return { exchanges: exchangesOf(record), passage: "text" in record ? record.text : undefined };
  }
}
