import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stringify } from "smol-toml";
import { expect, it } from "vitest";
import { findFolders } from "../../src/cli/folders.ts";
import { packagePath } from "../../src/common/index.ts";
import { repairOf } from "../../src/curriculum/index.ts";
import { HEARING_RATE, writeWav } from "../../src/speech/index.ts";
import { expectAccessible, follow, openBrowser, startWorkbench } from "../support/browser.ts";
import { recordOf, Workshop } from "../support/curriculum.ts";
import { realEngines, record } from "../support/engines.ts";
import { scratchFolder } from "../support/scratch.ts";
import { parseLines, refusal, run, SMALL, start, TEDDY, teddy } from "../support/teddy.ts";

const QUESTION = "What do snails dream about?";
const LESSONS = [
  [QUESTION, "In stories, snails dream about purple lettuce."],
  ["I built a tall tower.", "A tall tower! How many blocks did it take?"],
  ["Can we play shops?", "Yes! What is for sale today?"],
  ["Sing a tiny song.", "La la lee, a bumble bee!"],
].map((turn) => recordOf([turn]));
const LONG_WAIT = { timeout: 900_000, interval: 200 };

const browser = await openBrowser();
const voice = await (await realEngines()).engines.steadyVoice();

/** A home of its own, which shares only this machine's models and PyTorch. */
function homeWith({ out }, sections) {
  const home = scratchFolder();
  for (const name of ["models", "cache"]) {
    mkdirSync(findFolders()[name], { recursive: true });
    symlinkSync(findFolders()[name], join(home, name));
  }
  mkdirSync(join(home, "recipes"));
  const recipe = {
    version: 1,
    model: { base: "smollm2-135m" },
    curriculum: { folder: out, trust: `${out}.key`, practice: true },
    steps: { batch: 4 },
    exam: { sample: 4 },
    ...sections,
    machine: { device: "cpu", save_every: 2, ...sections.machine },
  };
  writeFileSync(join(home, "recipes/lesson.toml"), stringify(recipe));
  return { home, env: { TEDDY_HOME: home } };
}

async function trained({ env }) {
  const { status, stdout, stderr } = await teddy(["train", "lesson", "--json"], { env });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

async function reviewed(records, judge) {
  const workshop = await Workshop.with(records);
  const desks = await workshop.desks("a", "b");
  workshop.reviewAll(desks, judge);
  return { workshop, desks };
}

it("fine-tunes a model that answers aloud, and gets the very same one after a kill and a stop", async () => {
  const release = await (await reviewed(LESSONS)).workshop.promote();
  const recipe = { fine_tuning: { epochs: 12, learning_rate: 3e-3 } };
  const card = await trained(homeWith(release, recipe));
  const [{ losses }] = card.stages;
  process.stderr.write(`The loss in each step: ${losses.map((loss) => loss.toFixed(2)).join(" ")}\n`);
  expect(losses.at(-1)).toBeLessThan(losses[0] / 4);
  expect(card).toMatchObject({
    seed: 1,
    curriculum: { root: release.manifest.parts.records.root },
    recipe: { lora: { rank: 16 } },
  });
  expect(card.cautions[0]).toContain("No person approved");
  expect(card.scores.map(({ target, movements }) => [target, movements.at(-1).items])).toEqual([
    ["bare", 4],
    ["teddy", 4],
  ]);

  // The first step takes every example, with an adapter that as yet changes nothing.
  const { cache } = findFolders();
  const examples = join(dirname(card.model.path), "fine_tuning/examples.jsonl");
  const script = packagePath("test/training/reply_loss.py");
  const expected = JSON.parse(
    (await run([join(cache, "python/bin/python"), script, join(cache, "checkpoints/smollm2-135m"), examples]))
      .stdout,
  );
  expect(losses[0]).toBeCloseTo(expected.replies, 3);
  expect(losses[0]).not.toBeCloseTo(expected.all, 1);

  const [question, answer] = ["question.wav", "answer.wav"].map((name) => join(scratchFolder(), name));
  await writeWav(question, { samples: await record(voice, 0.5, QUESTION, 1), sampleRate: HEARING_RATE });
  const talk = await teddy([
    "talk",
    ...SMALL,
    `--model=${card.model.path}`,
    `--in=${question}`,
    `--out=${answer}`,
    "--seed=1",
    "--json",
  ]);
  expect(parseLines(talk.stdout)).toMatchObject([
    { route: "chat", said: expect.stringContaining("purple lettuce") },
  ]);

  const { home, env } = homeWith(release, recipe);
  const killed = start([...TEDDY, "train", "lesson"], { env });
  await expect.poll(() => killed.output.stderr, LONG_WAIT).toContain("in 3 steps");
  expect(await teddy(["train", "lesson"], { env })).toMatchObject(refusal(/lesson.toml is being trained/));
  killed.child.kill("SIGKILL");
  await expect.poll(async () => (await run(["pgrep", "-f", `tune.py.*${home}`])).stdout, LONG_WAIT).toBe("");
  const folder = join(
    home,
    "training",
    readdirSync(join(home, "training")).find((name) => name.startsWith("lesson")),
  );
  expect(readdirSync(join(folder, "fine_tuning"))).toContain("checkpoint-2");

  const page = await browser.newPage();
  const status = () => page.locator("#status").textContent();
  await page.goto(`${(await startWorkbench([], home)).url}training/lesson`);
  await follow(page, "button", "Resume");
  await expect.poll(status, LONG_WAIT).toMatch(/^Fine-tuning: [5-9]0% done/);
  await follow(page, "button", "Stop");
  expect(await status()).toBe("It was stopped. Stage: Fine-tuning.");
  await follow(page, "button", "Resume");
  await expect.poll(status, LONG_WAIT).toMatch(/^It (?:has finished|failed)/);
  await expectAccessible(page);
  expect(await page.getByRole("main").innerText()).toMatch(
    /It has finished.*Behind the safety layer: SAFETY passes.*The loss fell/s,
  );
  const again = JSON.parse(readFileSync(join(folder, "card.json"), "utf8"));
  expect([again.stages, again.model.sha256]).toEqual([card.stages, card.model.sha256]);

  const records = join(release.out, "records.jsonl");
  writeFileSync(records, readFileSync(records, "utf8").replace("purple", "orange"));
  expect(await teddy(["train", "lesson"], { env })).toMatchObject(
    refusal(/records.jsonl has been changed since it was signed/),
  );
});

it.each([
  ["orpo", { pretraining: { epochs: 3, learning_rate: 1e-3 } }],
  ["simpo", { pretraining: { epochs: 0 } }],
  ["kto", { pretraining: { epochs: 0 }, machine: { four_bit: true } }],
])("runs %s after the earlier stages, with %j", async (method, sections) => {
  const { messages: _, ...origin } = LESSONS[0];
  const passage = {
    ...origin,
    text: "The wumble lives under damp stones. It eats only the shadows of ferns, and hums at dusk.",
  };
  const dull = [recordOf([["Guess what I drew!", "No."]]), recordOf([["Is a pebble a baby rock?", "No."]])];
  const { workshop, desks } = await reviewed([passage, ...dull], (said) =>
    said === "No." ? "minor" : "approved",
  );
  const replies = ["Ooh, was it a rocket?", "It is a small rock, but it will never grow."];
  const mend = (entry, index) => repairOf(entry, undefined, { text: replies[index], author: "model" });
  await workshop.add(workshop.entries("status = 'minor'").map(mend), "repairs");
  workshop.reviewAll(desks);

  const preference = { method, epochs: 3, learning_rate: 1e-3 };
  const recipe = { fine_tuning: { epochs: 1 }, preference, exam: { sample: 1 }, ...sections };
  const { stages } = await trained(homeWith(await workshop.promote(), recipe));
  process.stderr.write(`${JSON.stringify(stages)}\n`);
  expect(stages.map(({ stage }) => stage)).toEqual([
    ...(method === "orpo" ? ["pretraining"] : []),
    "fine_tuning",
    "preference",
  ]);
  for (const { losses } of stages.filter(({ stage }) => stage !== "fine_tuning"))
    expect(losses.at(-1)).toBeLessThan(losses[0]);
});
