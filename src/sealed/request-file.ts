import { z } from "zod";
import { formatVersion, readToml, table, UserError } from "../common/index.ts";
import { choice, wholeNumber } from "../device/index.ts";

const ONLY_FOR = {
  target: "battery",
  category: "battery",
  sample: "battery",
  seed: "battery",
  questions: "bench",
};
const category = z.string().max(100);

const requestSchema = table({
  version: formatVersion(1).default(1),
  run: choice(["battery", "bench", "doctor"]),
  target: choice(["shipped", "bare"]).optional(),
  category: z
    .union(
      [category.transform((name) => [name]), z.array(category).max(50)],
      "must be a name in quotation marks, or a list of them",
    )
    .optional(),
  sample: wholeNumber(1, 1_000_000).optional(),
  seed: wholeNumber(0, 2 ** 31 - 1).optional(),
  questions: wholeNumber(1, 1000).optional(),
}).superRefine((request, context) => {
  for (const [key, run] of Object.entries(ONLY_FOR))
    if (key in request && request.run !== run)
      context.addIssue({
        code: "custom",
        path: [key],
        message: `goes only with run = "${run}"`,
        input: request,
      });
});

/** All that a tester can ask of a sealed toy. It names no file, and holds no words to say. */
export type Request = z.infer<typeof requestSchema>;

export async function readRequest(path: string): Promise<Request> {
  if (/\.rtf$/i.test(path)) throw new UserError(`${path} is rich text. Save it as plain text.`);
  return readToml(path, requestSchema);
}

/** The arguments of `teddy` for a fresh start. A value is joined to its flag, so that it cannot pass for another. */
export function argumentsFor(request: Request, log: string): string[] {
  const flags = (values: Readonly<Record<string, unknown>>): string[] =>
    Object.entries(values).flatMap(([flag, value]) =>
      [value ?? []].flat().map((each) => `--${flag}=${each}`),
    );
  const { run, target, category, sample, seed, questions } = request;
  if (run === "doctor") return ["doctor", "--toy"];
  if (run === "bench") return ["bench", ...flags({ questions })];
  return [
    "battery",
    "run",
    ...flags({ target: target === "bare" ? "bare" : "teddy", category, sample, seed, log }),
  ];
}
