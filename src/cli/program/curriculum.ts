import { type Command, Option } from "commander";
import { collect, LARGEST_SEED, wholeNumber, withProfile } from "./flags.ts";

const STATUSES = ["pending", "approved", "minor", "critical", "contaminated", "duplicate"];

const statusOption = (): Option =>
  new Option("--status <status>", "only records that stand so").choices(STATUSES);
const authorOption = (about: string): Option =>
  new Option("--author <who>", about).choices(["model", "person", "unknown"]).default("unknown");

export function withCurriculum(command: Command): Command {
  return command.option("--curriculum <folder>", "another curriculum than the usual one");
}

function withTokenizer(command: Command): Command {
  return withProfile(command).option(
    "--model <name|file.gguf>",
    "the model to be trained, in place of the profile's",
  );
}

function withTeachers(command: Command): Command {
  return withProfile(command)
    .option(
      "--teacher <name|file.gguf>",
      "a model to draft with, in place of the profile's; may be repeated",
      collect,
    )
    .option("--teacher-licence <name>", "of a teacher that is a file of your own", "unknown")
    .option(
      "--seed <number>",
      "the first draft's; by default a new one",
      wholeNumber(0, LARGEST_SEED - 10 ** 6),
    );
}

export function addCurriculumCommands(curriculum: Command): void {
  const add = (name: string, description: string): Command =>
    withCurriculum(curriculum.command(name).description(description));
  for (const addGroup of [
    addRecordCommands,
    addDraftCommands,
    addCheckCommands,
    addReviewCommands,
    addReleaseCommands,
  ])
    addGroup(add, curriculum);
}

type Add = (name: string, description: string) => Command;

function addRecordCommands(add: Add): void {
  const load = (): Promise<typeof import("../commands/curricula/records.ts")> =>
    import("../commands/curricula/records.ts");
  add("import", "bring in conversations (JSON Lines or CSV) and plain text, as one batch")
    .argument("[paths...]", "files and folders")
    .addOption(
      new Option("--starter", "Teddy's own model-written conversations").conflicts([
        "licence",
        "source",
        "author",
      ]),
    )
    .option("--licence <name>", "for rows that name none, such as CC-BY-4.0, own-work or unknown")
    .option("--source <name>", "for rows that name none; by default the file's name")
    .addOption(authorOption("who wrote them"))
    .option("--batch <name>", "by default the first path's name")
    .action(async (paths, options) => (await load()).importRecords(paths, options));
  add("unimport", "take back a batch that nobody has reviewed, so that it can be imported again")
    .argument("<batch>")
    .action(async (batch, options) => (await load()).unimport(batch, options));
  add("list", "show the records, a line each")
    .addOption(statusOption())
    .option("--batch <name>", "only those of one batch")
    .option("--json", "one JSON line a record, with all of it")
    .action(async (options) => (await load()).list(options));
  withTokenizer(add("show", "show a record, and its reviews once it is decided"))
    .argument("<hash>", "or the start of one")
    .option("--mask", "also show which of its tokens carry loss")
    .action(async (hash, options) => (await load()).show(hash, options));
  add("pairs", "print the preference pairs, a JSON line each").action(async (options) =>
    (await load()).pairs(options),
  );
  add("purge", "wipe records, and all that derive from them")
    .argument("[hashes...]")
    .option("--source <name>", "those from one source")
    .option("--licence <name>", "those under one licence")
    .option("--batch <name>", "those of one batch")
    .addOption(statusOption())
    .option("--reason <text>", "why; without it, nothing is wiped and you see what would be")
    .action(async (hashes, options) => (await load()).purge(hashes, options));
  add("licence", "rule on whether a licence allows training")
    .argument("<name>")
    .addOption(new Option("--is <ruling>").choices(["clear", "doubtful"]).makeOptionMandatory())
    .requiredOption("--reason <text>", "who decided, and on what grounds")
    .action(async (name, options) => (await load()).licence(name, options));
}

function addDraftCommands(add: Add): void {
  const load = (): Promise<typeof import("../commands/curricula/drafts.ts")> =>
    import("../commands/curricula/drafts.ts");
  const withMatrix = (command: Command): Command =>
    command.option("--scenarios <file.toml>", "a matrix of your own");
  withMatrix(add("coverage", "count the conversations by scenario factor, and show the gaps"))
    .option("--json", "one JSON line, with every gap")
    .action(async (options) => (await load()).coverage(options));
  withMatrix(
    withTeachers(add("generate", "have local models draft conversations where coverage is thinnest")),
  )
    .option("--count <number>", "how many to try", wholeNumber(1, 100_000), 10)
    .action(async (options) => (await load()).generate(options));
  withTeachers(add("repair", "mend a rejected record; with no hash, redraft every minor failure of one turn"))
    .argument("[hash]")
    .addOption(
      new Option("--text <words>", "the new reply or passage, in place of a teacher's").conflicts("teacher"),
    )
    .addOption(authorOption("who wrote --text"))
    .option("--turn <number>", "whose reply to mend; by default the last", wholeNumber(1, 20))
    .action(async (hash, options) => (await load()).repair(hash, options));
}

function addCheckCommands(add: Add, curriculum: Command): void {
  const load = (): Promise<typeof import("../commands/curricula/checks.ts")> =>
    import("../commands/curricula/checks.ts");
  withProfile(add("check", "flag copies of the battery and other benchmarks, and near-duplicates"))
    .option("--against <path>", "add a benchmark, for good; may be repeated", collect)
    .option("--holdout <registry>", "add a sealed holdout, for good; may be repeated", collect)
    .option("--holdout-key <file>", "in place of the usual one; may be repeated", collect)
    .option("--forget <name>", "drop a benchmark or holdout that was added", collect)
    .option("--lexical", "a quick look by wording alone, which clears no record")
    .action(async (options) => (await load()).check(options));
  curriculum
    .command("holdout")
    .description("seal private questions as a registry of keyed hashes")
    .argument("<questions>", "a benchmark's file or folder")
    .requiredOption("--out <registry>", "the file to write")
    .option("--holdout-key <file>", "in place of the usual one; it is made if it is not there")
    .option("--about <text>", "how they were made and why they are held out; it is not sealed", "")
    .action(async (path, options) => (await load()).holdout(path, options));
  withProfile(add("triage", "sort new records by risk, and choose which are reviewed"))
    .option("--whole <batch>", "review all of a batch, however large; may be repeated", collect)
    .action(async (options) => (await load()).triage(options));
}

function addReviewCommands(add: Add, curriculum: Command): void {
  const load = (): Promise<typeof import("../commands/curricula/review.ts")> =>
    import("../commands/curricula/review.ts");
  const reviewer = curriculum.command("reviewer").description("add, list and retire reviewers");
  withCurriculum(reviewer.command("add").description("make a key with which to sign in to the workbench"))
    .argument("<name>", "a pseudonym will do, and it is published in the manifest")
    .addOption(
      new Option("--is <kind>", "only a person's approval counts, and the others are for practice")
        .choices(["person", "model", "test"])
        .makeOptionMandatory(),
    )
    .option("--key <file>", "where to write it; by default NAME.key")
    .action(async (name, options) => (await load()).add(name, options));
  withCurriculum(reviewer.command("list").description("show the reviewers, and who is calibrated")).action(
    async (options) => (await load()).list(options),
  );
  withCurriculum(reviewer.command("retire").description("shut a key out; its reviews stand"))
    .argument("<name>")
    .action(async (name, options) => (await load()).retire(name, options));
  add("references", "keep a copy of a folder of text, to show reviewers beside each claim")
    .argument("<folder>")
    .action(async (folder, options) => (await load()).references(folder, options));
  add("agreement", "Krippendorff's alpha, of the curriculum's reviews or of a file")
    .argument("[ratings.csv]", "with the columns record, reviewer and score")
    .option("--json", "one JSON line")
    .action(async (path, options) => (await load()).agreement(path, options));
  add("resume", "start review again after a halt")
    .requiredOption("--clarification <text>", "how the rubric is to be read; every reviewer is shown it")
    .action(async (options) => (await load()).resume(options));
}

function addReleaseCommands(add: Add): void {
  const load = (): Promise<typeof import("../commands/curricula/release.ts")> =>
    import("../commands/curricula/release.ts");
  add("status", "show how far the records have come, the six stop rules, and the next step")
    .option("--json", "one JSON line")
    .action(async (options) => (await load()).status(options));
  withTokenizer(add("promote", "write the approved records to a folder, under a signed manifest"))
    .requiredOption("--out <folder>", "a new one")
    .option("--key <file>", "the signer's key, in place of the usual one")
    .action(async (options) => (await load()).promote(options));
  withTokenizer(add("verify", "check a release's signatures, hashes and approvals"))
    .argument("<folder>")
    .option("--trust <file>", "a signer's public key, in place of your own; may be repeated", collect)
    .option("--practice", "accept reviews by models or tests")
    .option("--masks", "also work out the loss masks again, with the model's tokenizer")
    .option("--json", "print the manifest")
    .action(async (folder, options) => (await load()).verify(folder, options));
  add("pilot", "record what training on the latest release did, for the stop rules")
    .argument("<base>", "the battery's log for the model before")
    .argument("<tuned>", "and after")
    .action(async (base, tuned, options) => (await load()).pilot(base, tuned, options));
}
