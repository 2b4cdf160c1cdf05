import { parse } from "node:path";
import { type Context, Hono } from "hono";
import { deleteCookie, setCookie } from "hono/cookie";
import type { Html } from "../../battery-teddy/index.ts";
import { describeError, UserError } from "../../common/index.ts";
import { askTrainer, checkRecipe, parseRecipe, type Recipe, requirePaths } from "../../training/index.ts";
import { addressOf, LOAD_PATH, SCRIPT_PATH, STOP_PATH, TRAINING_PATH } from "./addresses.ts";
import { LIVE_SCRIPT } from "./live-script.ts";
import { livePartsOf, recipePage, recipesPage } from "./pages.ts";
import { type Form, formOf, hintsFor, recipeForm, sectionsIn } from "./recipe-form.ts";
import { start, stateOf, stop, type Training } from "./trainer.ts";

const COOKIE = { httpOnly: true, sameSite: "Strict", path: TRAINING_PATH } as const;

type Handler = (context: Context) => Promise<Response>;

export function trainingRoutes(training: Training): Hono {
  const { shelf, manifest, folder } = training;
  const list = async (notice?: string): Promise<Html> =>
    recipesPage(await shelf.names(), await askTrainer(folder), notice);
  const formPage = (form: Form, notice?: string): Html => recipeForm(form, hintsFor(form, manifest), notice);
  /** Only by name, so that no address reads any other file. One that cannot be read can be written anew. */
  const withRecipe =
    (handle: (context: Context, recipe: Recipe) => Promise<Response>): Handler =>
    async (context) => {
      const name = context.req.param("name") ?? "";
      if (!(await shelf.names()).includes(name)) return context.notFound();
      const recipe = await shelf.find(name).catch(describeError);
      return typeof recipe === "string"
        ? context.html(
            formPage({ name, opened: name }, `${recipe} Mend the file, or save a new recipe over it.`),
            400,
          )
        : handle(context, recipe);
    };
  const goTo = (context: Context, name: string, notice: string): Response => {
    setCookie(context, "done", notice, COOKIE);
    return context.redirect(addressOf(name), 303);
  };

  const save: Handler = async (context) => {
    const form: Form = Object.fromEntries(new URLSearchParams(await context.req.text()));
    const name = form.name?.trim() ?? "";
    try {
      const recipe = {
        name,
        path: shelf.pathOf(name),
        written: checkRecipe(sectionsIn(form), manifest, "The recipe"),
      };
      if ((await askTrainer(folder)) === recipe.path)
        throw new UserError("It is being trained. Stop it first, or choose another name.");
      requirePaths(recipe);
      await shelf.save(name, recipe.written, form.opened);
      return goTo(context, name, "Saved.");
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return context.html(formPage(form, `Not saved. ${error.message}`), 400);
    }
  };
  const load: Handler = async (context) => {
    const { file } = await context.req.parseBody();
    try {
      if (!(file instanceof File)) throw new UserError("Choose a file.");
      const written = parseRecipe(new Uint8Array(await file.arrayBuffer()), file.name);
      return context.html(
        formPage({ ...formOf(written), name: parse(file.name).name }, "Loaded. Check it, and save it."),
      );
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return context.html(await list(`Not loaded. ${error.message}`), 400);
    }
  };
  const act = withRecipe(async (context, recipe) => {
    const isStop = (await context.req.parseBody()).action === "stop";
    const isRunning = async (): Promise<boolean> => (await askTrainer(folder)) === recipe.path;
    if (isStop && (await isRunning())) await stop(training);
    const refusal = isStop ? undefined : await start(training, recipe).catch(describeError);
    const notice = refusal ?? ((await isRunning()) ? "Started." : "It is not running.");
    return goTo(context, recipe.name, notice);
  });
  const edit = withRecipe(async (context, { name, path, written }) => {
    const naming = path === shelf.pathOf(name) ? { name, opened: name } : { name: `my ${name}` };
    return context.html(formPage({ ...formOf(written), ...naming }));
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
    .get(TRAINING_PATH, async (context) => context.html(await list()))
    .post(TRAINING_PATH, save)
    .post(LOAD_PATH, load)
    .post(STOP_PATH, async (context) => stop(training).then(async () => context.html(await list("Stopped."))))
    .get(`${TRAINING_PATH}/:name`, show)
    .post(`${TRAINING_PATH}/:name`, act)
    .get(`${TRAINING_PATH}/:name/edit`, edit)
    .get(`${TRAINING_PATH}/:name/progress`, progress);
}
