import { html } from "hono/html";
import type { Html } from "../../battery-teddy/index.ts";
import { ALL_FIELDS, type PlacedField, type Section, valueIn, type Written } from "../../training/index.ts";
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

export interface Hints {
  readonly bases: readonly string[];
  readonly defaults: Written;
}

const nameOf = ({ section, key }: PlacedField): string => `${section}.${key}`;

/** Every control is set, so nothing stays of the recipe that was shown before. */
export function formOf(written: Written): Form {
  return Object.fromEntries(
    ALL_FIELDS.map((field) => [nameOf(field), String(valueIn(written, field) ?? "")]),
  );
}

/** As a TOML file would have them. What is not a number stays text, for the recipe's check to name. */
export function sectionsIn(form: Form): object {
  const sections: Record<string, Record<string, unknown>> = {};
  for (const field of ALL_FIELDS) {
    const text = form[nameOf(field)]?.trim() ?? "";
    const typed = {
      text,
      boolean: text === "true",
      number: Number.isNaN(Number(text)) ? text : Number(text),
    };
    if (text) sections[field.section] = { ...sections[field.section], [field.key]: typed[field.kind] };
  }
  return sections;
}

export function recipeForm(form: Form, { bases, defaults }: Hints, notice?: string): Html {
  const control = (field: PlacedField): Html => {
    const name = nameOf(field);
    const [value, choices] = [form[name] ?? "", name === "model.base" ? bases : field.choices];
    const usual = /default/.test(field.about) ? "" : ` The default is ${valueIn(defaults, field)}.`;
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
    html`<p>A blank takes its default, and a first run needs none changed. Give each file and folder by its whole path.</p>
<form method="post" action="${TRAINING_PATH}">
<input type="hidden" name="opened" value="${form.opened}">
<p><label for="name">Name of the recipe</label><br><input type="text" id="name" name="name" value="${form.name}" maxlength="60" required></p>
<p><button>Save</button></p>
${Object.entries(SECTION_NAMES).map(section)}
<p><button>Save</button></p>
</form>`,
  );
}
