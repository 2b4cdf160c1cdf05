import { parse, resolve } from "node:path";
import { asOneLine, counted, UserError } from "../../../common/index.ts";
import * as curriculum from "../../../curriculum/index.ts";
import type { ChatTokenizer } from "../../../models/index.ts";
import { print, printJson, printTable, tell, tellOf } from "../../output.ts";
import type { SetupOptions } from "../../setup.ts";
import { type CurriculumOptions, folderOf, openStore, tokenizingModel } from "./shared.ts";

const { shortHash } = curriculum;

interface ImportOptions extends CurriculumOptions, curriculum.Origin {
  readonly starter?: boolean;
  readonly batch?: string;
}

export async function importRecords(named: readonly string[], options: ImportOptions): Promise<void> {
  if (Boolean(options.starter) === named.length > 0)
    throw new UserError("Give either files and folders, or --starter.");
  const { STARTER } = curriculum;
  const [paths, origin] = options.starter ? [[STARTER.path], STARTER.origin] : [named, options];
  const { records, passedOver } = await curriculum.readRecords(paths, origin);
  const store = curriculum.Store.openOrMake(folderOf(options));
  const batch = new curriculum.Batch(
    store,
    options.batch ?? parse(resolve(paths[0] as string)).name.slice(0, 100),
  );
  const { added, repeated, purged } = batch.admitAll(records);
  tellOf("Files that were not read", passedOver);
  if (records.some((record) => "messages" in record && record.messages[0]?.role === "system"))
    tell("System messages are kept, but review and training use Teddy's own prompt.");
  print(added > 0 ? `Imported ${counted(added, "record")} as the batch ${batch.name}.` : "Imported nothing.");
  if (repeated > 0) print(`Left out ${repeated} whose words are already here.`);
  if (purged > 0) print(`Left out ${purged} whose words were purged.`);
  if (added > 0) tell("Next: teddy curriculum check");
}

export function unimport(batch: string, options: CurriculumOptions): void {
  print(`Took back ${counted(curriculum.unimport(openStore(options), batch), "record")}.`);
}

export function list(
  options: CurriculumOptions & { status?: curriculum.Status; batch?: string; json?: boolean },
): void {
  for (const entry of curriculum.entriesWith(openStore(options), options)) {
    const { hash, status, batch, record } = entry;
    const start = curriculum.textOf(record).slice(0, 70).replaceAll("\n", " / ");
    if (options.json) printJson({ hash, status, batch, why: whyLeftOut(entry), record });
    else
      print(
        asOneLine([shortHash(hash), status.padEnd(12), start, whyLeftOut(entry) ?? ""].join("  ")).trimEnd(),
      );
  }
}

function whyLeftOut({ contamination, duplicateOf }: curriculum.Entry): string | undefined {
  if (contamination) return `(matches ${contamination})`;
  return duplicateOf ? `(repeats ${shortHash(duplicateOf)})` : undefined;
}

export async function show(
  hash: string,
  options: CurriculumOptions & SetupOptions & { mask?: boolean },
): Promise<void> {
  const store = openStore(options);
  const entry = curriculum.findEntry(store, hash);
  const { record, status } = entry;
  const model = options.mask ? await tokenizingModel(options) : undefined;
  const settings = (values: object = {}): string =>
    Object.entries(values)
      .map((pair) => pair.join(" "))
      .join(", ");
  // Until then, either would sway a reviewer.
  const isDecided = ["approved", "minor", "critical"].includes(status);
  const reviews = isDecided ? curriculum.reviewsOf(store, entry.hash) : [];
  const rows = [
    ["Hash", entry.hash],
    [
      "Status",
      `${status} ${whyLeftOut(entry) ?? (status === "approved" && !entry.isDue ? "(by its batch's sample)" : "")}`,
    ],
    ["Batch", entry.batch],
    ["Source", `${record.provenance.source} (author: ${record.provenance.author})`],
    ["Licence", record.licence],
    ["Factors", settings(record.factors)],
    ["Generator", settings(record.generator)],
    ["Derived from", record.derived_from ?? ""],
    ...("text" in record
      ? [["Text", record.text]]
      : record.messages.map(({ role, content }) => [SPEAKERS[role], content])),
    ["Risks", isDecided ? entry.risks.join("; ") : ""],
    ...reviews.map(({ review }) => [
      `${review.reviewer} (${review.role})`,
      curriculum.describeJudgement(review),
    ]),
    ...(model ? maskRows(record, model.tokenizer) : []),
  ];
  printTable(rows.filter(([, value]) => value !== ""));
}

const SPEAKERS = { system: "System (unused)", user: "Child", assistant: "Teddy" };

function maskRows(record: curriculum.TrainingRecord, tokenizer: ChatTokenizer): string[][] {
  return curriculum.sequencesOf(record, tokenizer).map(({ tokens, mask }, turn) => {
    const learned = tokens.filter((_, index) => mask[index]);
    return [
      `Loss in turn ${turn + 1}`,
      `${learned.length} of ${tokens.length} tokens: ${tokenizer.spell(learned)}`,
    ];
  });
}

export function pairs(options: CurriculumOptions): void {
  for (const { prompt, chosen, rejected } of curriculum.pairsIn(openStore(options)))
    printJson({ prompt, chosen, rejected });
}

export function purge(
  hashes: readonly string[],
  options: CurriculumOptions & Omit<curriculum.PurgeScope, "hashes"> & { reason?: string },
): void {
  const [store, scope, { reason }] = [openStore(options), { ...options, hashes }, options];
  const done =
    reason === undefined
      ? curriculum.planPurge(store, scope)
      : curriculum.purge(store, scope, reason, new Date());
  const what = `${counted(done.named, "record")}, and ${done.hashes.length - done.named} derived from them`;
  print(
    reason === undefined
      ? `That would wipe ${what}. Their words could never be imported again. To do it, add --reason.`
      : `Wiped ${what}.`,
  );
  for (const hash of done.originals)
    print(`${shortHash(hash)}, from which one was derived, stays unless you name it too.`);
  for (const folder of done.releases)
    print(asOneLine(`The release in ${folder} holds some of them. Delete it, and its copies.`));
}

export function licence(name: string, options: CurriculumOptions & { is: string; reason: string }): void {
  curriculum.ruleOnLicence(openStore(options), name, options.is === "clear", options.reason, new Date());
  print(`The licence is now ${options.is}.`);
}
