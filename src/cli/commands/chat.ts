import { createInterface } from "node:readline";
import type { Conversation } from "../../device/index.ts";
import { type Approved, approvedText } from "../../safety/index.ts";
import { withEngines } from "../engines.ts";
import { printJson, showStatus, tell } from "../output.ts";
import { Setup, type SetupOptions } from "../setup.ts";

interface ChatOptions extends SetupOptions {
  readonly seed?: number;
  readonly json?: boolean;
}

export async function chat(options: ChatOptions): Promise<void> {
  await withEngines(await Setup.load(options), ["language", "encoder"], async (engines) => {
    showStatus("Starting...");
    const conversation = await engines.conversation(await engines.safety(), options.seed);
    const { isTTY } = process.stdin;
    if (isTTY) tell("Type to Teddy. Ctrl-D ends the chat, and nothing is kept.");
    const lines = createInterface({ input: process.stdin, ...(isTTY && { output: process.stderr }) });
    lines.setPrompt("You: ");
    lines.prompt();
    for await (const line of lines) {
      if (line.trim() !== "") await answer(conversation, line.trim(), options.json ?? false);
      if (isTTY && !process.stdin.readableEnded) lines.prompt();
    }
  });
}

async function answer(conversation: Conversation, heard: string, asJson: boolean): Promise<void> {
  const turn = await conversation.prepare(heard, new AbortController().signal);
  const shown: Approved[] = [];
  for await (const sentence of turn.sentences) {
    if (!asJson) process.stdout.write(`${shown.length === 0 ? "Teddy:" : ""} ${approvedText(sentence)}`);
    shown.push(sentence);
  }
  turn.commit(shown);
  if (asJson) printJson({ heard, route: turn.route, said: shown.map(approvedText).join(" ") });
  else process.stdout.write("\n");
}
