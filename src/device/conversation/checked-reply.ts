import { CUT_SHORT, type Exchange, type LanguageModel } from "../../models/index.ts";
import type { Approved, Game, PreparedLine, Safety } from "../../safety/index.ts";
import { endsSurely } from "../../speech/index.ts";
import { isStory, MOST_SENTENCES, type ReplyKind } from "./reply-length.ts";

export const TRIES = 2;
/** Per sentence allowed. It ends a model that babbles on without ever finishing one. */
const MOST_CHARACTERS = 250;

export type Drafter = Pick<LanguageModel, "draft">;

type Draft = ReturnType<Drafter["draft"]>;

type Outcome = { readonly approved: Approved } | { readonly blocked: string };

export interface ReplyRequest {
  readonly history: readonly Exchange[];
  readonly heard: string;
  /** The child's last few lines. */
  readonly before: readonly string[];
  readonly game: Game | undefined;
  readonly kind: ReplyKind;
  readonly seed: number | undefined;
}

/** The model's reply, a checked sentence at a time, and then the name of a prepared line if one must end it. */
export async function* checkedReply(
  model: Drafter,
  safety: Safety,
  request: ReplyRequest,
  signal: AbortSignal,
): AsyncGenerator<Approved | PreparedLine> {
  let left = MOST_SENTENCES[request.kind];
  for await (const part of withSecondTry(model, safety, request, signal)) {
    // Only a story is drafted past its limit, to learn whether there is more of it.
    if (left === 0) return yield request.kind === "story" ? "line.story-pause" : "line.story-turn";
    if (left < MOST_SENTENCES[request.kind] && isGoingRound(request, part)) return yield "line.story-turn";
    yield part;
    if (--left === 0 && !isStory(request.kind)) return;
  }
}

/** Deep in a story, a small model starts to say its last reply again. */
function isGoingRound({ kind, history }: ReplyRequest, part: Approved | PreparedLine): boolean {
  return (
    kind === "passage" &&
    typeof part !== "string" &&
    history.slice(-2).some(({ said }) => said.includes(part.text))
  );
}

/** After a blocked sentence, or a draft with nothing in it, the model carries on once in a different way. */
async function* withSecondTry(
  model: Drafter,
  safety: Safety,
  { history, heard, before, game, kind, seed }: ReplyRequest,
  signal: AbortSignal,
): AsyncGenerator<Approved | PreparedLine> {
  const said: string[] = [];
  let avoid: string | undefined;
  for (let tries = 0; tries < TRIES; tries++) {
    const request = {
      history,
      heard: forModel(heard, kind),
      replySoFar: said.join(" "),
      avoid,
      // In a story, what is blocked is mostly "I love it!", and would be again.
      avoidWords: avoid && isStory(kind) ? ["I"] : undefined,
      seed: seed === undefined ? seed : seed + tries,
    };
    const draft = upTo(MOST_SENTENCES[kind] * MOST_CHARACTERS, withPromptEnd(model.draft(request, signal)));
    avoid = undefined;
    const verdicts = safety.check(draft, { heard, before, game, replySoFar: said });
    for await (const verdict of withoutRepeatOf(request.avoid, verdicts)) {
      if ("blocked" in verdict) avoid = verdict.blocked;
      else {
        said.push(verdict.approved.text);
        yield verdict.approved;
      }
    }
    if (avoid === undefined && said.length > 0) return;
  }
  yield closingLine(kind, said.length > 0);
}

/** Told to start differently, a model may only put "Hmm," before the same sentence, which can be enough to pass. */
async function* withoutRepeatOf(
  blocked: string | undefined,
  verdicts: AsyncIterable<Outcome>,
): AsyncGenerator<Outcome> {
  const wordsOf = (sentence: string): string =>
    ` ${sentence
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join(" ")} `;
  for await (const verdict of verdicts) {
    if (blocked && "approved" in verdict && wordsOf(verdict.approved.text).includes(wordsOf(blocked)))
      return yield { blocked };
    yield verdict;
  }
}

function closingLine(kind: ReplyKind, hasSpoken: boolean): PreparedLine {
  if (kind === "goodbye") return "line.goodbye";
  if (!hasSpoken) return "line.no-answer";
  return isStory(kind) ? "line.story-turn" : "line.move-on";
}

/** A small model otherwise says the child's idea back, and the story stands still. */
export function forModel(heard: string, kind: ReplyKind): string {
  return kind === "passage" ? `${heard} Go on with the story.` : heard;
}

/** A sentence is known to have ended only by the space after it. For the first, a child need not wait for that token. */
async function* withPromptEnd(draft: Draft): Draft {
  let text = "";
  for await (const chunk of draft) {
    // The stop was inside a web address after all, and its other half must not be heard.
    if (chunk === CUT_SHORT || (endsSurely(text) && /^[\p{L}\p{N}]/u.test(chunk))) return yield CUT_SHORT;
    yield chunk;
    text += chunk;
    if (endsSurely(text)) yield " ";
  }
}

async function* upTo(characters: number, draft: Draft): Draft {
  let length = 0;
  for await (const chunk of draft) {
    yield chunk;
    if (chunk !== CUT_SHORT) length += chunk.length;
    if (length > characters) return yield CUT_SHORT;
  }
}
