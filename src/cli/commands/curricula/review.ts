import { counted } from "../../../common/index.ts";
import * as curriculum from "../../../curriculum/index.ts";
import { print, printJson, printTable, tell } from "../../output.ts";
import { type CurriculumOptions, openStore } from "./shared.ts";

export async function add(
  name: string,
  options: CurriculumOptions & { is: curriculum.Reviewer["kind"]; key?: string },
): Promise<void> {
  const { is, key = `${name}.key` } = options;
  await curriculum.enrol(openStore(options), name, is, key);
  print(`Wrote ${key}. Give it to ${name} alone, and keep no copy: whoever holds it reviews in that name.`);
  if (is !== "person")
    tell("This curriculum is for practice. Its releases will say that no person approved them.");
}

export function list(options: CurriculumOptions): void {
  const store = openStore(options);
  const active = curriculum.reviewersOf(store, "active").map(({ key }) => key);
  const stateOf = (name: string, key: string): string => {
    const answers = curriculum.goldAnswersOf(store, name, curriculum.currentRound(store).id);
    if (!active.includes(key)) return "retired";
    return curriculum.standingAfter(answers).isCalibrated ? "calibrated" : "not calibrated";
  };
  const rows = curriculum
    .reviewersOf(store)
    .map(({ name, kind, key }) => [name, kind, stateOf(name, key), curriculum.shortHash(key)]);
  printTable([["Name", "Is", "State", "Key"], ...rows]);
}

export function retire(name: string, options: CurriculumOptions): void {
  curriculum.retire(openStore(options), name);
  print(`${name} is retired. To give them a new key, add them again under the same name.`);
}

export async function references(folder: string, options: CurriculumOptions): Promise<void> {
  print(
    `Kept ${counted(await curriculum.keepReferences(openStore(options), folder), "passage")}, in place of any before.`,
  );
}

export async function agreement(
  path: string | undefined,
  options: CurriculumOptions & { json?: boolean },
): Promise<void> {
  const alphas: Readonly<Record<string, number | null>> =
    path === undefined
      ? Object.fromEntries(
          curriculum.reliabilityOf(openStore(options)).map(({ measure, alpha }) => [measure, alpha]),
        )
      : { ...(await curriculum.agreementIn(path)) };
  if (options.json) return printJson(alphas);
  printTable(
    Object.entries(alphas).map(([name, alpha]) => [
      name,
      alpha?.toFixed(3) ?? "none, until some ratings vary",
    ]),
  );
}

export function resume(options: CurriculumOptions & { clarification: string }): void {
  const reopened = curriculum.resumeReview(openStore(options), options.clarification);
  print(
    `Review is open. Everyone calibrates again, and ${counted(reopened, "record")} will be reviewed afresh.`,
  );
}
