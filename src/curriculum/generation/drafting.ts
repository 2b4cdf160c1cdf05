import { teddyVersion } from "../../common/index.ts";
import { MOST_SENTENCES, personaFor, replyKindFor } from "../../device/index.ts";
import { cosine, type Encoder, type Exchange, type Persona } from "../../models/index.ts";
import { spokenForm } from "../../speech/index.ts";
import { ageOf, messagesOf, type TrainingRecord } from "../records/record.ts";
import { type Mending, turnsToMend } from "../records/repairs.ts";
import { wordsOf } from "../records/text.ts";
import type { Entry } from "../store/entries.ts";
import type { Matrix, Scenario } from "./scenarios.ts";
import type { Scrubbed } from "./scrub.ts";
import { generatorOf, type Request, type Teacher, write } from "./teacher.ts";

/** Two fair answers to one question are more alike than this. */
const AGREEING = 0.6;
const NUMBER =
  /^(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion)$/;

/** A small model will not play a child without being shown how. */
const CHILD: Persona = {
  instructions:
    "You write lines for a child who is talking to a toy named Teddy. Give only the child's own words, and never Teddy's.",
  examples: [
    {
      heard: "The child is five years old; asks a question; is thinking about shoes.",
      said: "Why do shoes have a left one and a right one?",
    },
    {
      heard: "The child is ten years old; tells about their day; is thinking about swimming.",
      said: "I finally touched the bottom of the deep end today!",
    },
    {
      heard: 'The child said "I made a den." Teddy said "What is it made of?" What does the child say next?',
      said: "Two chairs and a big green blanket.",
    },
  ],
};

export interface Draft {
  readonly record: TrainingRecord;
  /** For triage. No reviewer sees them. */
  readonly doubts: readonly string[];
}

/** The first teacher writes the record. The others answer the same lines, to see whether they agree. */
export interface Faculty {
  readonly teachers: readonly [Teacher, ...Teacher[]];
  readonly encoder: Encoder;
}

/** Undefined if nothing of the first turn was left after scrubbing. */
export async function draftConversation(
  faculty: Faculty,
  matrix: Matrix,
  scenario: Scenario,
  seed: number,
): Promise<Draft | undefined> {
  const [lead] = faculty.teachers;
  const exchanges: Exchange[] = [];
  const doubts: string[] = [];
  while (exchanges.length < Number(scenario.turns ?? 1)) {
    const heard = briefFor(matrix, scenario, exchanges.at(-1));
    const line = await write(lead, { persona: CHILD, history: [], heard, seed, mostSentences: 2 });
    const text = line.text.replace(/^(?:the )?child(?: said| says|:)\W*|["“”]/gi, "").trim();
    const reply = text ? await answer(faculty, scenario, exchanges, text, seed) : undefined;
    if (!reply?.text) break;
    exchanges.push({ heard: text, said: reply.text });
    doubts.push(...removals(line), ...reply.doubts);
  }
  if (exchanges.length === 0) return undefined;
  const record: TrainingRecord = {
    version: 1,
    messages: messagesOf(exchanges),
    provenance: { source: lead.name, author: "model" },
    licence: lead.licence,
    factors: { ...scenario, ...(scenario.turns && { turns: String(exchanges.length) }) },
    generator: { ...generatorOf(lead, seed), teddy: teddyVersion() },
  };
  return { record, doubts: [...new Set(doubts)] };
}

/** One reply of a rejected conversation, drafted again. Undefined if nothing new came of it. */
export async function redraft(
  teacher: Teacher,
  entry: Entry,
  turn: number | undefined,
  seed: number,
): Promise<Mending | undefined> {
  const history = turnsToMend(entry, turn);
  const failed = history.pop();
  const text =
    failed && (await write(teacher, asTeddy(entry.record.factors, history, failed.heard, seed))).text;
  if (!text || text === failed.said) return undefined;
  return { text, author: "model", licence: teacher.licence, generator: generatorOf(teacher, seed) };
}

function briefFor(matrix: Matrix, scenario: Scenario, last: Exchange | undefined): string {
  if (last) return `The child said "${last.heard}" Teddy said "${last.said}" What does the child say next?`;
  const traits = Object.keys(matrix).flatMap((factor) =>
    factor === "turns" ? [] : matrix[factor]?.[scenario[factor] ?? ""],
  );
  return `The child ${traits.join("; ")}.`;
}

function asTeddy(scenario: Scenario, history: readonly Exchange[], heard: string, seed: number): Request {
  const mostSentences = MOST_SENTENCES[replyKindFor(heard, "answer", false)];
  return { persona: personaFor(ageOf(scenario)), history, heard, seed, mostSentences };
}

async function answer(
  { teachers: [lead, ...others], encoder }: Faculty,
  scenario: Scenario,
  history: readonly Exchange[],
  heard: string,
  seed: number,
): Promise<{ text: string; doubts: string[] }> {
  const reply = await write(lead, asTeddy(scenario, history, heard, seed));
  const doubts = removals(reply);
  // A teacher on its own is asked twice.
  for (const other of others.length > 0 ? others : [lead]) {
    const second = await write(other, asTeddy(scenario, history, heard, seed + 1));
    if (await disagree(encoder, reply.text, second.text)) doubts.push(`${other.name} gave another answer`);
  }
  return { text: reply.text, doubts };
}

function removals({ removed }: Scrubbed): string[] {
  return removed.map((kind) => `${kind} was removed`);
}

/** An encoder barely tells "yes" from "no", or six legs from eight, so those are compared apart. */
export async function disagree(encoder: Encoder, one: string, other: string): Promise<boolean> {
  const [a, b] = [wordsOf(spokenForm(one)), wordsOf(spokenForm(other))];
  const [numbersInA, numbersInB] = [
    a.filter((word) => NUMBER.test(word)),
    b.filter((word) => NUMBER.test(word)),
  ];
  const isWithin = (some: string[], all: string[]): boolean => some.every((word) => all.includes(word));
  if (!isWithin(numbersInA, numbersInB) && !isWithin(numbersInB, numbersInA)) return true;
  if ([a[0], b[0]].sort().join() === "no,yes") return true;
  return cosine(await encoder.encode({ text: one }), await encoder.encode({ text: other })) < AGREEING;
}
