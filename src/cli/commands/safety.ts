import { z } from "zod";
import { MEGABYTE, parseJsonLines, readStream } from "../../common/index.ts";
import { approvedText, type Safety, textSchema } from "../../safety/index.ts";
import { withEngines } from "../engines.ts";
import { printJson, tell } from "../output.ts";
import { Setup, type SetupOptions } from "../setup.ts";

const MAX_INPUT_BYTES = 20 * MEGABYTE;

const id = z.union([z.string(), z.number()], "must be text or a number");
const before = z
  .array(textSchema)
  .nullish()
  .transform((lines) => lines ?? []);

export function route(options: SetupOptions): Promise<void> {
  return filter(options, z.object({ id, text: textSchema, before }), async (safety, { text, before }) => {
    const { route, script, reply } = await safety.routeAfter(before, text);
    return { route, reply: script ? reply.map(approvedText).join(" ") : null, script: script ?? null };
  });
}

export function check(options: SetupOptions): Promise<void> {
  const schema = z.object({ id, heard: textSchema, draft: textSchema, before });
  return filter(options, schema, async (safety, { heard, draft, before }) => {
    const objection = await safety.objectionTo(draft, { heard, before });
    return { verdict: objection ? "block" : "pass", rule: objection?.category ?? null };
  });
}

/** Reads every line before it answers any, so that bad input never leaves half an output. */
async function filter<Case extends { id: string | number }>(
  options: SetupOptions,
  schema: z.ZodType<Case>,
  answer: (safety: Safety, item: Case) => Promise<object>,
): Promise<void> {
  const setup = await Setup.load(options);
  if (process.stdin.isTTY) tell("Type one JSON object on each line, and then Ctrl-D.");
  const cases = parseJsonLines(
    await readStream(process.stdin, "The input", MAX_INPUT_BYTES),
    schema,
    "The input",
  );
  await withEngines(setup, ["encoder"], async (engines) => {
    const safety = await engines.safety();
    for (const item of cases) printJson({ id: item.id, ...(await answer(safety, item)) });
  });
}
