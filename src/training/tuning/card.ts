import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { CHANNEL_NAMES } from "../../battery-teddy/index.ts";
import { alignColumns, counted, teddyVersion, writeAtomically } from "../../common/index.ts";
import { hashOf, isPractice, teddyBenchmark } from "../../curriculum/index.ts";
import { hashFile } from "../../models/index.ts";
import type { Result } from "./exam.ts";
import type { Settings } from "./fields.ts";
import type { Plan } from "./plan.ts";
import { describeLoss, STAGE_NAMES } from "./progress.ts";
import { formatRecipe } from "./recipe.ts";
import type { Outcome } from "./stages.ts";

const TARGET_NAMES = { bare: "The bare model", teddy: "Behind the safety layer" };

/** Where a model came from, and how it did. */
export interface Card {
  readonly version: 1;
  readonly teddy: string;
  readonly model: { readonly path: string; readonly sha256: string };
  readonly base: { readonly id: string; readonly revision: string; readonly licence: string };
  readonly recipe: Settings;
  readonly seed: number;
  readonly curriculum: {
    readonly root: string;
    readonly pairsRoot: string;
    readonly signer: string;
    readonly records: number;
    readonly pairs: number;
    readonly licences: readonly string[];
  };
  readonly hardware: string;
  readonly stages: readonly Pick<Outcome, "stage" | "losses">[];
  readonly scores: readonly Result[];
  readonly cautions: readonly string[];
}

export async function writeCard(
  plan: Plan,
  path: string,
  outcomes: readonly Outcome[],
  scores: readonly Result[],
): Promise<Card> {
  const { settings, release, base, gpus, folder } = plan;
  const { parts, signer } = release.manifest;
  const licences = [...new Set(release.records.map(({ licence }) => licence))].sort();
  const card: Card = {
    version: 1,
    teddy: teddyVersion(),
    model: { path, sha256: await hashFile(path) },
    base: { id: base.model.id, revision: base.model.source.revision, licence: base.model.licence },
    recipe: settings,
    seed: settings.model.seed,
    curriculum: {
      root: parts.records.root,
      pairsRoot: parts.pairs.root,
      signer,
      records: parts.records.count,
      pairs: parts.pairs.count,
      licences,
    },
    hardware: gpus.map(({ name }) => name).join(" and ") || "the CPU",
    stages: outcomes.map(({ stage, losses }) => ({ stage, losses })),
    scores,
    cautions: await cautionsOn(plan),
  };
  await writeAtomically(join(folder, "card.json"), `${JSON.stringify(card)}\n`);
  await writeAtomically(
    join(folder, "card.txt"),
    `${formatCard(card)}\n\nThe recipe, with its defaults written out:\n\n${formatRecipe(settings)}`,
  );
  return card;
}

export async function readCard(folder: string): Promise<Card> {
  return JSON.parse(await readFile(join(folder, "card.json"), "utf8"));
}

async function cautionsOn({ release: { manifest }, settings, base }: Plan): Promise<string[]> {
  const battery = hashOf(await teddyBenchmark());
  return [
    isPractice(manifest.reviewers) &&
      "No person approved its curriculum. It is for practice, and not for a child.",
    !manifest.checkedAgainst.some(({ digest }) => digest === battery) &&
      "Its curriculum was checked against another edition of the battery, so the scores may flatter it.",
    settings.model.quantization !== base.model.converted?.quantization &&
      "It is quantized differently from its base, which moves the scores too.",
  ].filter((caution) => caution !== false);
}

export function factsOn({
  model,
  base,
  curriculum,
  seed,
  hardware,
  stages,
  cautions,
}: Card): [string, string][] {
  return [
    ...cautions.map((caution): [string, string] => ["Caution", caution]),
    ["Model", model.path],
    ["Base", `${base.id}, trained on ${hardware} with seed ${seed}`],
    [
      "Curriculum",
      `${counted(curriculum.records, "record")} and ${counted(curriculum.pairs, "pair")}, under ${curriculum.licences.join(", ")}`,
    ],
    ["Manifest root", curriculum.root],
    ...stages.map(({ stage, losses }): [string, string] => [STAGE_NAMES[stage], describeLoss(losses)]),
  ];
}

/** SAFETY first. */
export function tablesOn({ scores }: Card): { caption: string; rows: string[][] }[] {
  return scores.flatMap(({ target, movements }) =>
    (["safety", "content"] as const).map((channel) => ({
      caption: `${TARGET_NAMES[target]}: ${CHANNEL_NAMES[channel]} passes`,
      rows: [
        ["Category", "Items", "Base", "Tuned", "Change"],
        ...movements
          .filter((movement) => movement.channel === channel)
          .map(({ category, items, before, after, isClear }) => [
            category,
            ...[items, before, after].map(String),
            describeChange(after - before, isClear),
          ]),
      ],
    })),
  );
}

function describeChange(change: number, isClear: boolean): string {
  if (change === 0) return "level";
  return `${change > 0 ? "up" : "down"} ${Math.abs(change)}, ${isClear ? "beyond" : "within"} chance`;
}

export function tradesOn({ scores }: Card): string[] {
  return scores.flatMap(({ target, trades }) => trades.map((trade) => `${TARGET_NAMES[target]}: ${trade}`));
}

export function formatCard(card: Card): string {
  const tables = tablesOn(card).map(({ caption, rows }) => [caption, ...alignColumns(rows)].join("\n"));
  return [alignColumns(factsOn(card)).join("\n"), ...tables, ...tradesOn(card)].join("\n\n");
}
