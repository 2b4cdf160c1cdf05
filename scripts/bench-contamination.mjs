// Times "teddy curriculum check --lexical" on 10,000 records and on 100,000, and prints the ratio and the peak memory.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Chance, packagePath } from "../dist/common/index.js";
import { readRecords, STARTER, textOf } from "../dist/curriculum/index.js";

const REPORT_MEMORY =
  'data:text/javascript,process.on("exit",()=>{console.log(process.resourceUsage().maxRSS);process.exitCode&=2})';

const { records: starter } = await readRecords([STARTER.path], STARTER.origin);
const words = starter.flatMap((record) => textOf(record).split(/\s+/));
const chance = new Chance(1);

/** The shape of a starter conversation, filled with runs of three of the starter's words. */
function madeUp() {
  const run = () => {
    const from = Math.floor(chance.between(0, words.length - 3));
    return words.slice(from, from + 3).join(" ");
  };
  const like = (text) => Array.from({ length: Math.ceil(text.split(" ").length / 3) }, run).join(" ");
  return {
    messages: chance.pick(starter).messages.map(({ role, content }) => ({ role, content: like(content) })),
  };
}

function measure(count) {
  const folder = mkdtempSync(join(tmpdir(), "teddy-bench-"));
  const teddy = (...args) =>
    execFileSync(
      process.execPath,
      [
        "--import",
        REPORT_MEMORY,
        packagePath("dist/cli/main.js"),
        "curriculum",
        ...args,
        "--curriculum",
        folder,
      ],
      { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] },
    );
  try {
    const file = join(folder, "records.jsonl");
    writeFileSync(file, Array.from({ length: count }, () => JSON.stringify(madeUp())).join("\n"));
    teddy("import", file, "--licence", "own-work");
    const start = performance.now();
    const kilobytes = Number(teddy("check", "--lexical").trim().split("\n").at(-1));
    return {
      count,
      seconds: Math.round((performance.now() - start) / 100) / 10,
      peakMegabytes: Math.round(kilobytes * 0.001024),
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const [small, large] = [10_000, 100_000].map(measure);
process.stdout.write(`${JSON.stringify({ small, large, ratio: large.seconds / small.seconds })}\n`);
