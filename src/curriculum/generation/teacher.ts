import { CUT_SHORT, type Exchange, type LanguageModel, type Persona, SAMPLING } from "../../models/index.ts";
import { splitSentences } from "../../speech/index.ts";
import type { TrainingRecord } from "../records/record.ts";
import { tidy } from "../records/text.ts";
import { type Scrubbed, scrub } from "./scrub.ts";

/** A long story, or a reply after some reasoning. */
const MOST_CHARACTERS = 2000;

/** A local model that drafts records. */
export interface Teacher {
  readonly name: string;
  readonly sha256: string;
  readonly licence: string;
  readonly model: LanguageModel & { become(persona: Persona): Promise<void> };
}

export interface Request {
  readonly persona: Persona;
  readonly history: readonly Exchange[];
  readonly heard: string;
  readonly seed: number;
  readonly mostSentences: number;
}

/** The same request always gets the same words from the same file, on the same machine. */
export async function write({ model }: Teacher, request: Request): Promise<Scrubbed> {
  const { persona, mostSentences, ...turn } = request;
  await model.become(persona);
  let [written, isCutShort] = ["", false];
  for await (const chunk of model.draft({ ...turn, replySoFar: "" }, new AbortController().signal)) {
    if (chunk !== CUT_SHORT) written += chunk;
    const isEnough = splitSentences(scrub(written).text).length > mostSentences;
    isCutShort = chunk === CUT_SHORT || isEnough || written.length > MOST_CHARACTERS;
    if (isCutShort) break;
  }
  const { text, removed } = scrub(tidy(written).replace(/[^\P{Cc}\n]|\uFFFD/gu, " "));
  const whole = splitSentences(text).slice(0, isCutShort ? -1 : undefined);
  return { text: whole.slice(0, mostSentences).join(" "), removed };
}

/** All that is needed to draft a record again. */
export function generatorOf(
  { name, sha256 }: Teacher,
  seed: number,
): NonNullable<TrainingRecord["generator"]> {
  return { model: name, sha256, seed, ...SAMPLING };
}
