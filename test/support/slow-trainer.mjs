// Stands in for "teddy train". It takes the real lock and keeps the real journal, and steps on as a file tells it.
import { readFileSync } from "node:fs";
import { Journal, lockTrainer, Shelf } from "../../dist/training/index.js";

const [folder, stepsFile, path] = process.argv.slice(2);
const recipe = await new Shelf(folder).find(path);
const journal = new Journal(folder, recipe, () => {});
await lockTrainer(folder, recipe.path, () => process.exit());

setInterval(async () => {
  const steps = Number(readFileSync(stepsFile, "utf8"));
  journal.noteLosses("fine_tuning", {
    steps: 20,
    after: 0,
    losses: Array.from({ length: steps }, (_, step) => 4 / (1 + step)),
  });
  if (steps === 20) await journal.note({ failure: "The disk is <b>full</b>." }).then(() => process.exit(2));
}, 50);
