import {
  approvedText,
  kindOf,
  loadExamples,
  loadSafetyData,
  routeOf,
  type Safety,
} from "../../safety/index.ts";
import { withEngines } from "../engines.ts";
import { EXIT, print, tell } from "../output.ts";
import { Setup, type SetupOptions } from "../setup.ts";

const TRIGGERS_SHOWN = 3;

/** A script that lacks a required part, or that a rule blocks, is refused while the layer loads. */
export async function scripts(options: SetupOptions): Promise<void> {
  const setup = await Setup.load(options);
  const [{ routeRules }, examples] = await Promise.all([loadSafetyData(), loadExamples()]);
  const triggers = [
    ...routeRules.rules.flatMap(({ script, examples: [heard], only_beside }) =>
      only_beside ? [] : [{ label: script, heard }],
    ),
    ...examples.heard,
    ...examples["follow-ups"],
  ];
  await withEngines(setup, ["encoder"], async (engines) => {
    const safety = await engines.safety();
    print(
      `Teddy's scripts, for the region "${setup.settings.region}". Where there are several wordings, they take turns.`,
    );
    for (const { name } of safety.book.scripts) {
      const route = routeOf(name) === "chat" ? "" : `, on the route ${routeOf(name)}`;
      print(`\n${name} (data/safety/scripts/${kindOf(name)}.toml${route})`);
      // A follow-up's variant for one kind of referral is set off by the same words as the general one.
      const own = triggers.filter(({ label }) => name === label || name.startsWith(`${label}-`));
      for (const { heard } of own.slice(0, TRIGGERS_SHOWN)) print(`  Child: ${heard}`);
      for (const wording of safety.book.wordingsOf(name))
        await printChecked(safety, name, wording.map(approvedText).join(" "));
    }
  });
}

async function printChecked(safety: Safety, name: string, reply: string): Promise<void> {
  print(`  Teddy: ${reply}`);
  const objection = await safety.objectionTo(reply, { heard: "" });
  if (!objection) return;
  tell(
    `The script ${name} would be blocked as ${objection.category}, at "${objection.reason.words}". Reword it, or run: teddy safety train --continue`,
  );
  process.exitCode = EXIT.checkFailed;
}
