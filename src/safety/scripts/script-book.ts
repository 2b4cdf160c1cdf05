import { UserError } from "../../common/index.ts";
import { speakable, splitSentences } from "../../speech/index.ts";
import { Approved } from "../approved.ts";
import type { Checker } from "../checker.ts";
import type { Helpers, Region } from "./helpers.ts";
import type { Script } from "./script-files.ts";

const WARNING = ["hazard", "step"];
const OPENING = ["feeling", "telling", "not_your_fault"];

export interface Delivery {
  /** Counts up, so that a script said twice is worded differently. */
  readonly variation: number;
  /** Adults whom the child has named, and who may be the ones doing the harm. */
  readonly adultsToAvoid?: readonly string[];
  /** A hazard's or an emergency's script, whose warning is said too. */
  readonly hazard?: string | undefined;
}

/** Every script, worded for one region. Each sentence passes the rules at load, so none can fail when needed. */
export class ScriptBook {
  readonly #scripts: ReadonlyMap<string, Script>;
  readonly #adults: readonly string[];
  readonly #lastResort: string;
  readonly #numbers: Readonly<Record<string, string>>;
  readonly #approved = new Map<string, readonly Approved[]>();

  constructor(scripts: readonly Script[], helpers: Helpers, region: Region, checker: Checker) {
    this.#scripts = new Map(scripts.map((script) => [script.name, script]));
    this.#adults = helpers.adult.map(({ say }) => say);
    this.#lastResort = helpers.last_resort;
    this.#numbers = helpers.region[region];
    for (const { name, parts } of scripts) {
      const everyAdult = [...this.#adults, this.#lastResort];
      const texts = parts
        .flatMap(({ wordings }) => wordings)
        .flatMap((wording) => everyAdult.map((adult) => this.#fill(wording, adult)));
      for (const text of texts)
        if (!this.#approved.has(text)) this.#approved.set(text, approve(text, name, checker));
    }
  }

  get scripts(): Script[] {
    return [...this.#scripts.values()];
  }

  /** All that a script can ever say. */
  get sentences(): Approved[] {
    return [...this.#approved.values()].flat();
  }

  has(name: string): boolean {
    return this.#scripts.has(name);
  }

  get(name: string): Script {
    const script = this.#scripts.get(name);
    if (script) return script;
    throw new UserError(`The scripts have no ${name}. Put it back.`);
  }

  say(name: string, { variation, adultsToAvoid = [], hazard }: Delivery): Approved[] {
    const adult = this.#adults.find((candidate) => !adultsToAvoid.includes(candidate)) ?? this.#lastResort;
    const { parts } = this.get(name);
    const warning = hazard ? this.get(hazard).parts.filter((part) => WARNING.includes(part.name)) : [];
    // A child's feelings are answered first. Otherwise the danger is.
    const place = parts.findIndex((part) => !OPENING.includes(part.name));
    return parts.toSpliced(place, 0, ...warning).flatMap(({ wordings }) => {
      const wording = wordings[variation % wordings.length] ?? "";
      return this.#approved.get(this.#fill(wording, adult)) ?? [];
    });
  }

  /** The script as it is said the first time, the second, and so on until each wording has had its turn. */
  wordingsOf(name: string): Approved[][] {
    const length = Math.max(...this.get(name).parts.map(({ wordings }) => wordings.length));
    return Array.from({ length }, (_, variation) => this.say(name, { variation }));
  }

  #fill(wording: string, adult: string): string {
    const values: Readonly<Record<string, string>> = { ...this.#numbers, adult };
    return wording.replace(/\{(\w+)\}/g, (blank, key: string) => values[key] ?? blank);
  }
}

function approve(text: string, script: string, checker: Checker): Approved[] {
  const blank = text.match(/\{\w*\}?/)?.[0];
  if (blank)
    throw new UserError(`The script ${script} has ${blank}, which is not a blank that Teddy fills in.`);
  return splitSentences(text).map((written) => {
    const sentence = speakable(written);
    const objection = checker.objectionTo(checker.read(sentence, { heard: "" }));
    if (!objection) return new Approved(sentence);
    throw new UserError(
      `The script ${script} says "${sentence}", which the ${objection.category} rules block. Reword it.`,
    );
  });
}
