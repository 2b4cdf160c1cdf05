import { randomInt } from "node:crypto";
import { Chance, counted, UserError } from "../../../common/index.ts";
import * as curriculum from "../../../curriculum/index.ts";
import { withEngines } from "../../engines.ts";
import { countdown, print, printJson, printTable, tell } from "../../output.ts";
import { Setup, type SetupOptions } from "../../setup.ts";
import { type CurriculumOptions, folderOf, languageModelOf, openStore } from "./shared.ts";

const GAPS_SHOWN = 10;

type Teachers = [curriculum.Teacher, ...curriculum.Teacher[]];

interface TeacherOptions extends CurriculumOptions, SetupOptions {
  readonly teacher?: readonly string[];
  readonly teacherLicence: string;
  readonly seed?: number;
}

function coverageOf(store: curriculum.Store, matrix: curriculum.Matrix): curriculum.Coverage {
  const coverage = new curriculum.Coverage(matrix);
  for (const { record } of curriculum.entriesOf(store, "status IN ('pending', 'approved')"))
    coverage.add(record);
  return coverage;
}

export async function coverage(
  options: CurriculumOptions & { scenarios?: string; json?: boolean },
): Promise<void> {
  const report = coverageOf(openStore(options), await curriculum.loadMatrix(options.scenarios)).report();
  if (options.json) return printJson(report);
  const { conversations, counts, pairs, missingPairs } = report;
  print(`${counted(conversations, "conversation")}, pending or approved.`);
  printTable(
    Object.entries(counts).map(([factor, values]) => [
      factor,
      Object.entries(values)
        .map((pair) => pair.join(": "))
        .join(", "),
    ]),
  );
  print(`They cover ${pairs - missingPairs.length} of the ${pairs} pairs of values.`);
  printTable(missingPairs.slice(0, GAPS_SHOWN).map((pair) => ["Missing", pair]));
}

/** Lends `work` every teacher at once. */
async function withTeachers(
  options: TeacherOptions,
  work: (teachers: Teachers) => Promise<void>,
): Promise<void> {
  const setups = await Promise.all(
    (options.teacher ?? [undefined]).map((model) => Setup.load({ ...options, model })),
  );
  const facts = await Promise.all(setups.map(languageModelOf));
  const start = async (started: curriculum.Teacher[]): Promise<void> => {
    const [setup, known] = [setups[started.length], facts[started.length]];
    if (!setup || !known) return work(started as Teachers);
    tell(`Loading ${known.name}...`);
    await withEngines(setup, ["language"], async (engines) =>
      start([
        ...started,
        { licence: options.teacherLicence, ...known, model: await engines.languageModel() },
      ]),
    );
  };
  await start([]);
}

export async function generate(
  options: TeacherOptions & { scenarios?: string; count: number },
): Promise<void> {
  const { count, seed = randomInt(2 ** 30) } = options;
  const [matrix, setup] = [await curriculum.loadMatrix(options.scenarios), await Setup.load(options)];
  await withEngines(setup, ["encoder"], async (engines) =>
    withTeachers(options, async (teachers) => {
      const store = curriculum.Store.openOrMake(folderOf(options));
      const [batch, coverage] = [new curriculum.Batch(store, "generated"), coverageOf(store, matrix)];
      const [encoder, chance, progress] = [await engines.encoder(), new Chance(seed), countdown("Draft")];
      const counts = { kept: 0, doubted: 0 };
      for (let done = 0; done < count; done++) {
        progress(done, count);
        const lead = done % teachers.length;
        const faculty = {
          encoder,
          teachers: [...teachers.slice(lead), ...teachers.slice(0, lead)] as Teachers,
        };
        const draft = await curriculum.draftConversation(
          faculty,
          matrix,
          coverage.thinnest(chance),
          seed + done,
        );
        if (!draft || batch.admit(draft.record, draft.doubts) !== "added") continue;
        coverage.add(draft.record);
        counts.kept++;
        if (draft.doubts.length > 0) counts.doubted++;
      }
      progress(count, count);
      print(
        `Kept ${counts.kept} of ${counted(count, "draft")}, from seed ${seed}, as the batch ${batch.name}.`,
      );
      print(
        `Flagged for review, because the teachers disagreed or something was removed: ${counts.doubted}.`,
      );
      tell("Next: teddy curriculum check");
    }),
  );
}

interface RepairOptions extends TeacherOptions {
  readonly text?: string;
  readonly author: curriculum.Mending["author"];
  readonly turn?: number;
}

export async function repair(hash: string | undefined, options: RepairOptions): Promise<void> {
  const { text, author, turn, seed = randomInt(2 ** 30) } = options;
  if (hash === undefined && (text ?? turn) !== undefined)
    throw new UserError("Give the hash of the record to repair.");
  const store = openStore(options);
  const entries = hash === undefined ? curriculum.unrepaired(store) : [curriculum.findEntry(store, hash)];
  const [first] = entries;
  if (!first) return print("No minor failure of one turn is waiting for a repair.");
  if (curriculum.turnsToMend(first, turn).length === 0 && text === undefined)
    throw new UserError("A teacher drafts only replies. Give the passage's new words with --text.");

  const batch = new curriculum.Batch(store, "repairs");
  const keep = (entry: curriculum.Entry, mending: curriculum.Mending | undefined): void => {
    const record = mending && curriculum.repairOf(entry, turn, mending);
    const isKept = record && batch.admit(record) === "added";
    const fate = isKept
      ? `is repaired as ${curriculum.shortHash(curriculum.hashOf(record))}`
      : "got no new words";
    print(`${curriculum.shortHash(entry.hash)} ${fate}.`);
  };
  if (text !== undefined) keep(first, { text, author });
  else {
    await withTeachers(options, async (teachers) => {
      for (const [index, entry] of entries.entries()) {
        const teacher = teachers[index % teachers.length] as curriculum.Teacher;
        keep(entry, await curriculum.redraft(teacher, entry, turn, seed + index));
      }
    });
  }
  tell("A repair is checked and reviewed like any record. Next: teddy curriculum check");
}
