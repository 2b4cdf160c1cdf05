import { parse } from "node:path";
import { type Context, Hono } from "hono";
import { deleteCookie, setCookie } from "hono/cookie";
import { describeError, UserError } from "../../common/index.ts";
import {
  baseOf,
  checkRecipe,
  defaultsFor,
  parseRecipe,
  type Recipe,
  trainableModels,
} from "../../training/index.ts";
import { addressOf, LOAD_PATH, SCRIPT_PATH, TRAINING_PATH } from "./addresses.ts";
import { LIVE_SCRIPT } from "./live-script.ts";
import { livePartsOf, recipePage, recipesPage } from "./pages.ts";
import { type Form, formOf, type Hints, recipeForm, sectionsIn } from "./recipe-form.ts";
import { start, stateOf, stop, type Training } from "./trainer.ts";

const COOKIE = { httpOnly: true, sameSite: "Strict", path: TRAINING_PATH } as const;

type Handler = (context: Context) => Promise<Response>;

export function trainingRoutes(training: Training): Hono {
  const { shelf, manifest } = training;
  const hintsFor = (form: Form): Hints => {
    const bases = trainableModels(manifest);
    const base = bases.find(({ id }) => id === form["model.base"]) ?? baseOf({}, manifest, "");
    const defaults = defaultsFor(base, true);
    return {
      bases: bases.map(({ id }) => id),
      defaults: { ...defaults, model: { ...defaults.model, base: baseOf({}, manifest, "").id } },
    };
  };
  /** Only by name, so that no address reads any other file. */
  const withRecipe =
    (handle: (context: Context, recipe: Recipe) => Promise<Response>): Handler =>
    async (context) => {
      const name = context.req.param("name") ?? "";
      return (await shelf.names()).includes(name)
        ? handle(context, await shelf.find(name))
        : context.notFound();
    };
  const goTo = (context: Context, name: string, notice: string): Response => {
    setCookie(context, "done", notice, COOKIE);
    return context.redirect(addressOf(name), 303);
  };

  const save: Handler = async (context) => {
    const form: Form = Object.fromEntries(new URLSearchParams(await context.req.text()));
    const name = form.name?.trim() ?? "";
    try {
      await shelf.save(name, checkRecipe(sectionsIn(form), manifest, "The recipe"), form.opened);
      return goTo(context, name, "Saved.");
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return context.html(recipeForm(form, hintsFor(form), `Not saved. ${error.message}`), 400);
    }
  };
  const load: Handler = async (context) => {
    const { file } = await context.req.parseBody();
    try {
      if (!(file instanceof File)) throw new UserError("Choose a file.");
      const written = parseRecipe(new Uint8Array(await file.arrayBuffer()), file.name);
      const form = { ...formOf(checkRecipe(written, manifest, file.name)), name: parse(file.name).name };
      return context.html(recipeForm(form, hintsFor(form), "Loaded. Check its paths, and save it."));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return context.html(recipesPage(await shelf.names(), `Not loaded. ${error.message}`), 400);
    }
  };
  const act = withRecipe(async (context, recipe) => {
    const isStop = (await context.req.parseBody()).action === "stop";
    const done = (isStop ? stop : start)(training, recipe);
    const notice = await done.then(
      async () => livePartsOf(await stateOf(training, recipe)).status,
      describeError,
    );
    return goTo(context, recipe.name, notice);
  });
  const edit = withRecipe(async (context, { name, written }) => {
    const form = { ...formOf(written), name, opened: name };
    return context.html(recipeForm(form, hintsFor(form)));
  });
  const show = withRecipe(async (context, recipe) =>
    context.html(recipePage(await stateOf(training, recipe), deleteCookie(context, "done", COOKIE))),
  );
  const progress = withRecipe(async (context, recipe) => {
    const parts = livePartsOf(await stateOf(training, recipe));
    return context.json({ ...parts, details: String(await parts.details) });
  });

  return new Hono()
    .get(SCRIPT_PATH, (context) => context.body(LIVE_SCRIPT, 200, { "Content-Type": "text/javascript" }))
    .get(TRAINING_PATH, async (context) => context.html(recipesPage(await shelf.names())))
    .post(TRAINING_PATH, save)
    .post(LOAD_PATH, load)
    .get(`${TRAINING_PATH}/:name`, show)
    .post(`${TRAINING_PATH}/:name`, act)
    .get(`${TRAINING_PATH}/:name/edit`, edit)
    .get(`${TRAINING_PATH}/:name/progress`, progress);
}
