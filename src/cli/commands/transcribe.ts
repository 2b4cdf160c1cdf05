import { UserError } from "../../common/index.ts";
import { readWav, wordsInRecording } from "../../speech/index.ts";
import { withEngines } from "../engines.ts";
import { EXIT, print, printJson, tell } from "../output.ts";
import { Setup, type SetupOptions } from "../setup.ts";

interface TranscribeOptions extends SetupOptions {
  readonly json?: boolean;
}

/** A bad file gets its line and fails the run, but costs the others nothing. */
export async function transcribe(files: readonly string[], options: TranscribeOptions): Promise<void> {
  await withEngines(await Setup.load(options), ["detector", "transcriber"], async (engines) => {
    const hearing = await engines.hearing();
    for (const file of files) {
      try {
        const text = await wordsInRecording(await readWav(file), hearing);
        if (options.json) printJson({ file, text });
        else print(files.length > 1 ? `${file}: ${text}` : text);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        tell(error.message);
        process.exitCode = EXIT.fault;
      }
    }
  });
}
