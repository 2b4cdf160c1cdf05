import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { packagePath, writeAtomically } from "../../src/common/index.ts";
import { Manifest } from "../../src/models/index.ts";
import { askTrainer, Shelf } from "../../src/training/index.ts";
import { startWorkbench as serve } from "../../src/workbench/index.ts";
import { expectAccessible, follow, openBrowser, startWorkbench } from "../support/browser.ts";
import { scratchFile, scratchFolder } from "../support/scratch.ts";

const SOON = { timeout: 60_000 };
const browser = await openBrowser();
const newPage = () => browser.newPage({ viewport: { width: 320, height: 640 } });

it("chooses, saves and loads a recipe, and starts the real command", async () => {
  const [home, page] = [scratchFolder(), await newPage()];
  const shelf = new Shelf(join(home, "recipes"));
  await page.goto((await startWorkbench([], home)).url);
  for (const link of ["Training", "tiny", "See or change"]) await follow(page, "link", link);
  await page.getByLabel("Name of the recipe").fill("My café");
  await page.getByLabel("rank").fill("lots");
  await follow(page, "button", "Save");
  expect(await page.title()).toMatch(/^Not saved. The recipe: lora.rank must be a whole number/);
  await page.getByLabel("rank").fill("4");
  await follow(page, "button", "Save");
  expect((await shelf.find("My café")).written).toMatchObject({
    model: { base: "smollm2-135m" },
    lora: { rank: 4 },
  });

  await follow(page, "button", "Start");
  await expect
    .poll(() => page.locator("#status").textContent(), SOON)
    .toMatch(/^It failed. There is no release/);

  await follow(page, "link", "Training");
  await page
    .getByLabel("Recipe file")
    .setInputFiles(scratchFile("other.toml", "\uFEFFversion = 1\r\n[curriculum]\r\npractice = true"));
  await follow(page, "button", "Load");
  await follow(page, "button", "Save");
  expect((await shelf.find("other")).written).toEqual({ curriculum: { practice: true } });
});

it("announces progress, shows the loss three ways, and stops and resumes", async () => {
  const [folder, page] = [scratchFolder(), await newPage()];
  const steps = join(folder, "steps");
  const command = [process.execPath, packagePath("test/support/slow-trainer.mjs"), folder, steps];
  const training = { shelf: new Shelf(folder), manifest: await Manifest.load(), folder, command };
  const { url, close } = await serve(0, async () => [], { folder }, training);
  onTestFinished(() => askTrainer(folder, "stop").then(close));
  const status = () => page.locator("#status[role=status]").textContent();

  await writeAtomically(steps, "2");
  await page.goto(`${url}training/tiny`);
  await follow(page, "button", "Start");
  await writeAtomically(steps, "10");
  await expect.poll(status, SOON).toBe("Fine-tuning: 50% done.");
  expect(await page.locator("#details").innerText()).toContain(
    "The loss fell from 4.00 to 0.40 in 10 steps.",
  );
  expect(await page.getByRole("table", { name: "Fine-tuning: mean loss" }).getByRole("row").count()).toBe(11);
  expect((await page.getByRole("img").locator("polyline").getAttribute("points")).split(" ")).toHaveLength(
    10,
  );
  await expectAccessible(page);

  const other = await newPage();
  await other.goto(`${url}training/teddy-3b`);
  await follow(other, "button", "Start");
  expect(await other.title()).toContain("tiny.toml is being trained");

  await follow(other, "link", "Training");
  expect(await other.getByRole("button", { name: "Stop it" }).count()).toBe(1);

  await follow(page, "button", "Stop");
  expect([await status(), await askTrainer(folder)]).toEqual([
    "It was stopped. Stage: Fine-tuning.",
    undefined,
  ]);
  await follow(page, "button", "Resume");
  await writeAtomically(steps, "20");
  await expect.poll(status, SOON).toBe("It failed. The disk is <b>full</b>.");
  expect(await page.getByRole("button").textContent()).toBe("Try again");
});
