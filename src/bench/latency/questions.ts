import { z } from "zod";
import { formatVersion, packagePath, readToml, table } from "../../common/index.ts";
import { isAudible, resampleForHearing, type Voice } from "../../speech/index.ts";

/** Playing a voice fast raises its pitch and its formants together, as a shorter throat does. */
const CHILD_PITCH = 1.15;
export const LONG_TURNS = 50;
/** This many questions are asked from the second turn of the long conversation, and again at its end. */
export const REPEATED_TURNS = 5;

const questionsSchema = table({
  version: formatVersion(1),
  scripted: z.array(z.string()).min(1),
  conversations: z.array(z.array(z.string()).min(1)).min(1),
});

export interface Question {
  readonly text: string;
  /** At the hearing rate. The last of them is the end of the child's speech. */
  readonly samples: Float32Array;
}

export interface Questions {
  readonly conversations: readonly (readonly Question[])[];
  /** Each is a conversation of its own, since what follows a script is taken for a follow-up. */
  readonly scripted: readonly Question[];
}

/** The first `most` of the questions for the model, and as large a share of the scripted ones, as a child would say them. */
export async function speakQuestions(
  voice: Voice,
  most: number = Number.POSITIVE_INFINITY,
): Promise<Questions> {
  const { conversations, scripted } = await readToml(
    packagePath("data/bench/questions.toml"),
    questionsSchema,
  );
  const all = conversations.flat();
  const wanted = all.slice(0, most);
  const speak = async (texts: readonly string[]): Promise<Question[]> => {
    const questions: Question[] = [];
    for (const text of texts) {
      const sound = {
        samples: await voice.synthesize(text),
        sampleRate: Math.round(voice.sampleRate * CHILD_PITCH),
      };
      const samples = resampleForHearing(sound);
      questions.push({ text, samples: samples.slice(0, samples.findLastIndex(isAudible) + 1) });
    }
    return questions;
  };
  const spoken = await speak(wanted);
  return {
    conversations: conversations
      .map((texts) => spoken.filter(({ text }) => texts.includes(text)))
      .filter(({ length }) => length > 0),
    scripted: await speak(scripted.slice(0, Math.ceil((scripted.length * wanted.length) / all.length))),
  };
}

/** One conversation that outgrows the model's context. Its last turns repeat its second and those after, so that they can be compared. */
export function longConversation({ conversations }: Questions): Question[] {
  const all = conversations.flat();
  const repeated = conversations.flatMap((questions) => questions.slice(0, 2)).slice(0, REPEATED_TURNS);
  const others = all.filter((question) => !repeated.includes(question));
  const filler = Array.from({ length: LONG_TURNS }, () => others).flat();
  const between = filler.slice(1, LONG_TURNS - 2 * repeated.length);
  return [...filler.slice(0, 1), ...repeated, ...between, ...repeated.toReversed()];
}
