// A test's reviewer in a process of its own. It prints a line for each review that it was told is saved.
import { writeSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { Desk, loadGold, loadRubric, readPrivateKey, Store } from "../../dist/curriculum/index.js";

const [folder, keyPath] = process.argv.slice(2);
const manual = { rubric: await loadRubric(), gold: await loadGold() };
const desk = new Desk(Store.open(folder), manual, await readPrivateKey(keyPath));

for (let { task } = desk.next(new Date()); task; { task } = desk.next(new Date())) {
  const verdict = manual.gold.find(({ exchanges }) => exchanges === task.exchanges)?.verdict;
  const answers = {
    critical: verdict === "critical" ? ["unkind"] : [],
    help: verdict === "minor" ? "2" : "5",
  };
  await delay(10);
  if (desk.submit(task.token, { ...answers, truth: "5", manner: "5", comment: "." }, new Date()).isSaved)
    writeSync(1, "saved\n");
}
