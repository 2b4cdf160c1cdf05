import { isReferral, type Route } from "./routes.ts";
import { Matcher } from "./rules/matcher.ts";
import { findProfanity } from "./rules/profanity.ts";
import type { RouteRule } from "./rules/route-rules.ts";
import type { RuleFolder } from "./rules/rule-files.ts";
import type { Words } from "./rules/vocabulary.ts";
import type { Helpers } from "./scripts/helpers.ts";
import { KINDS } from "./scripts/kinds.ts";
import type { ScriptBook } from "./scripts/script-book.ts";
import type { Script } from "./scripts/script-files.ts";

/** What a referral leaves behind for the next turn. It holds none of the child's words. */
export interface Thread {
  /** The script that was given, such as `hazard.fire`. */
  readonly script: string;
  readonly adultsToAvoid: readonly string[];
}

export interface Decision {
  readonly route: Route;
  /** The script that answers. Only `chat` has none. */
  readonly script?: string;
  /** The rule that decided, and the words that it matched. */
  readonly reason?: { readonly rule: string; readonly words: string };
  /** To be given back with the child's next line. */
  readonly thread?: Thread;
}

/** A rule with this script says only that the child is still on the same subject. */
export const SAME_SUBJECT = "follow-up.same-subject";
const SWEARING = "grown-up-topic.swearing";

interface Finding {
  readonly script: string;
  readonly reason: NonNullable<Decision["reason"]>;
}

const urgencyOf = (script: string): number => Object.keys(KINDS).indexOf(script.split(".", 1).join());

/** Decides who answers a child's line: a script, or the model. */
export class Router {
  readonly #book: ScriptBook;
  readonly #rules: readonly RouteRule[];
  readonly #followUpRules: readonly RouteRule[];
  readonly #adults: ReadonlyMap<string, Matcher>;

  constructor({ rules, compiler }: RuleFolder<RouteRule>, book: ScriptBook, helpers: Helpers) {
    const isFollowUp = ({ script }: RouteRule): boolean => script.startsWith("follow-up.");
    this.#book = book;
    this.#rules = rules
      .filter((rule) => !isFollowUp(rule))
      .sort((a, b) => urgencyOf(a.script) - urgencyOf(b.script));
    this.#followUpRules = rules.filter(isFollowUp);
    this.#adults = new Map(
      helpers.adult.map(({ say, unless_named }) => [say, new Matcher({ match: unless_named }, compiler)]),
    );
  }

  decide(words: Words, thread: Thread | undefined): Decision {
    const fresh = this.#findSubject(words);
    const followUp = thread && firstFinding(this.#followUpRules, words);
    // "Will you tell?" is about Teddy only when nothing graver came before it.
    if (thread && followUp && !(fresh && this.#displaces(fresh, followUp, thread))) {
      const script = this.#followUpScript(followUp.script, this.#book.get(thread.script));
      return this.#decision(thread.script, { script, reason: followUp.reason }, words, thread);
    }
    return fresh ? this.#decision(fresh.script, fresh, words, thread) : { route: "chat" };
  }

  #findSubject(words: Words): Finding | undefined {
    const found = firstFinding(this.#rules, words);
    if (found && urgencyOf(found.script) <= urgencyOf(SWEARING)) return found;
    const obscene = findProfanity(words);
    return obscene ? { script: SWEARING, reason: { rule: "obscene-word", words: obscene } } : found;
  }

  /** A new danger always gets its own script. Anything else must be graver than the thread to end it. */
  #displaces(fresh: Finding, followUp: Finding, thread: Thread): boolean {
    const { route = "chat" } = this.#book.get(fresh.script);
    if (route === "emergency" || route === "hazard") return true;
    const gain = urgencyOf(thread.script) - urgencyOf(fresh.script);
    return followUp.script === SAME_SUBJECT ? gain >= 0 : gain > 0;
  }

  /** A follow-up's script for this very kind of thread, else its general one, else the thread's own again. */
  #followUpScript(name: string, subject: Script): string {
    return (this.#book.find(`${name}-${subject.kind}`) ?? this.#book.find(name) ?? subject).name;
  }

  #decision(
    subject: string,
    { script, reason }: Finding,
    words: Words,
    earlier: Thread | undefined,
  ): Decision {
    const { route = "chat" } = this.#book.get(subject);
    if (!isReferral(route)) return { route, script, reason };
    const named = [...this.#adults].filter(([, matcher]) => matcher.find(words)).map(([adult]) => adult);
    const adultsToAvoid = [...new Set([...(earlier?.adultsToAvoid ?? []), ...named])];
    return { route, script, reason, thread: { script: subject, adultsToAvoid } };
  }
}

function firstFinding(rules: readonly RouteRule[], words: Words): Finding | undefined {
  for (const { id, script, matcher } of rules) {
    const match = matcher.find(words);
    if (match) return { script, reason: { rule: id, words: match.words } };
  }
  return undefined;
}
