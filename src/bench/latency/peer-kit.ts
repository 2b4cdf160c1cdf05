import { join } from "node:path";
import { writeAtomically } from "../../common/index.ts";
import { PAUSE_MS } from "../../device/index.ts";
import type { Persona } from "../../models/index.ts";
import { HEARING_RATE, MAYBE_VOICE, writeWav } from "../../speech/index.ts";
import { SPEED_PROMPT, SPEED_TOKENS } from "./model-speed.ts";
import type { Trial } from "./run.ts";

/** What a peer must share with Teddy for a comparison to be fair. */
export interface Conditions {
  readonly files: Readonly<Record<"language" | "encoder" | "decoder" | "tokenizer" | "voice", string>>;
  readonly persona: Persona;
  readonly threads: number;
}

/** Writes each question that the model answered as a WAV file, and `kit.json`, which `peer/` reads. */
export async function savePeerKit(
  folder: string,
  conditions: Conditions,
  trials: readonly Trial[],
  results: object,
): Promise<void> {
  const questions = [];
  for (const [index, { teddy }] of trials.filter(({ baseline }) => baseline).entries()) {
    const file = `question-${index + 1}.wav`;
    await writeWav(join(folder, file), { samples: teddy.question.samples, sampleRate: HEARING_RATE });
    questions.push({ file, history: teddy.history });
  }
  const kit = {
    version: 1,
    ...conditions,
    endOfTurnMs: PAUSE_MS.finished,
    voiceThreshold: MAYBE_VOICE,
    speedTest: { prompt: SPEED_PROMPT, tokens: SPEED_TOKENS },
    questions,
    teddy: results,
  };
  await writeAtomically(join(folder, "kit.json"), `${JSON.stringify(kit, undefined, 2)}\n`);
}
