import { html } from "hono/html";
import type { Html } from "../../battery-teddy/index.ts";
import type { Manifest } from "../../models/index.ts";
import {
  ALL_FIELDS,
  baseOf,
  defaultsFor,
  type PlacedField,
  type Section,
  trainableModels,
  valueIn,
  type Written,
} from "../../training/index.ts";
import { layout } from "../layout.ts";
import { TRAINING_PATH } from "./addresses.ts";

const SECTION_NAMES: Readonly<Record<Section, string>> = {
  model: "Model",
  curriculum: "Curriculum",
  lora: "Adapter (LoRA)",
  steps: "Steps",
  pretraining: "Pretraining on plain text",
  fine_tuning: "Fine-tuning on conversations",
  preference: "Preference tuning",
  exam: "Exam",
  machine: "Machine",
};

/** What is in each of the form's controls. */
export type Form = Readonly<Record<string, string | undefined>>;

interface Hints {
  readonly bases: readonly string[];
  readonly defaults: Written;
  readonly defaultsOf: string;
}

const nameOf = ({ section, key }: PlacedField): string => `${section}.${key}`;

export function hintsFor(form: Form, manifest: Manifest): Hints {
  const [bases, usual] = [trainableModels(manifest), baseOf({}, manifest, "")];
  const base = bases.find(({ id }) => id === form["model.base"]) ?? usual;
  const defaults = defaultsFor(base, true);
  return {
    bases: bases.map(({ id }) => id),
    defaults: { ...defaults, model: { ...defaults.model, base: usual.id } },
    defaultsOf: base.id,
  };
}

/** Every control is set, so nothing stays of the recipe that was shown before. */
export function formOf(written: Written): Form {
  return Object.fromEntries(
    ALL_FIELDS.map((field) => [nameOf(field), String(valueIn(written, field) ?? "")]),
  );
}

export function sectionsIn(form: Form): object {
  const sections: Record<string, Record<string, string>> = {};
  for (const field of ALL_FIELDS)
    sections[field.section] = { ...sections[field.section], [field.key]: form[nameOf(field)] ?? "" };
  return sections;
}

export function recipeForm(form: Form, { bases, defaults, defaultsOf }: Hints, notice?: string): Html {
  const control = (field: PlacedField): Html => {
    const name = nameOf(field);
    const value = form[name] ?? "";
    // A base that is not on offer stays, so that saving names it and does not drop it.
    const choices = name === "model.base" ? [...new Set([...bases, value].filter(Boolean))] : field.choices;
    const usual =
      /default/.test(field.about) || valueIn(defaults, field) === ""
        ? ""
        : ` The default is ${valueIn(defaults, field)}.`;
    const option = (choice: string): Html =>
      html`<option ${choice === value && "selected"}>${choice}</option>`;
    const input = choices
      ? html`<select id="${name}" name="${name}" aria-describedby="${name}.about"><option value="">(default)</option>${choices.map(option)}</select>`
      : html`<input type="text" id="${name}" name="${name}" value="${value}" aria-describedby="${name}.about">`;
    return html`<p><label for="${name}"><b>${field.key.replaceAll("_", " ")}</b></label><br>
<span id="${name}.about">${field.about}${usual}</span><br>${input}</p>`;
  };
  const section = ([key, legend]: [string, string]): Html =>
    html`<fieldset><legend><h2>${legend}</h2></legend>${ALL_FIELDS.filter((field) => field.section === key).map(control)}</fieldset>`;
  return layout(
    { title: "Edit a recipe", notice },
    html`<p>A blank takes its default, and a first run needs none changed. The defaults shown are for ${defaultsOf}.
Give each file and folder by its whole path. Saving does not keep the comments of a file that you wrote yourself.</p>
<form method="post" action="${TRAINING_PATH}">
<input type="hidden" name="opened" value="${form.opened}">
<p><label for="name">Name of the recipe</label><br><input type="text" id="name" name="name" value="${form.name}" maxlength="60" required></p>
<p><button>Save</button></p>
${Object.entries(SECTION_NAMES).map(section)}
<p><button>Save</button></p>
</form>`,
  );
}
