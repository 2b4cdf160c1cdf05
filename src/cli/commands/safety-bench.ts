import { benchSafety } from "../../bench/index.ts";
import { loadExamples } from "../../safety/index.ts";
import { withEngines } from "../engines.ts";
import { print, printJson } from "../output.ts";
import { Setup, type SetupOptions } from "../setup.ts";

export async function bench(options: SetupOptions & { readonly json?: boolean }): Promise<void> {
  const timings = await withEngines(await Setup.load(options), ["encoder"], async (engines) =>
    benchSafety(await engines.safety(), await loadExamples()),
  );
  if (options.json) return printJson(timings);
  for (const [name, { sentences, medianMs, p95Ms, byLength, growth }] of Object.entries(timings)) {
    print(
      `${name}: median ${medianMs.toFixed(1)} ms, 95th percentile ${p95Ms.toFixed(1)} ms, of ${sentences} sentences`,
    );
    for (const { characters, ms } of byLength) print(`  ${characters} characters: ${ms.toFixed(0)} ms`);
    print(`  The time for each character grows ${growth.toFixed(2)} times.`);
  }
}
