import { stat } from "node:fs/promises";
import { z } from "zod";
import { requireWritable, UserError, validate } from "../../common/index.ts";
import {
  type Activity,
  type Observer,
  type TurnReport,
  WAKE_MODES,
  type WakeMode,
} from "../../device/index.ts";
import {
  type AudioSink,
  openSystemSink,
  RecordedMicrophone,
  RecordingSink,
  readWav,
  SystemMicrophone,
  writeWav,
} from "../../speech/index.ts";
import { listenBriefly } from "../audio-checks.ts";
import { reportFault } from "../engines.ts";
import { watchKeyboard } from "../keyboard.ts";
import { print, printJson, showStatus, tell } from "../output.ts";
import { Setup, type SetupOptions } from "../setup.ts";
import { type Room, runToy } from "../toy.ts";

interface TalkOptions extends SetupOptions {
  readonly seed?: number;
  readonly wake?: string;
  readonly in?: string;
  readonly out?: string;
  readonly json?: boolean;
}

const HOW_TO_WAKE: Readonly<Record<WakeMode, string>> = {
  button: "Press Space, then speak.",
  phrase: 'Start with "Teddy", or press Space and speak.',
  porcupine: "Say the keyword or press Space, then speak.",
};

export async function talk(options: TalkOptions): Promise<void> {
  const setup = await Setup.load(options);
  const wake = validate(z.enum(WAKE_MODES), options.wake ?? setup.settings.wake, "--wake");
  if (options.in !== undefined) return talkToRecording(setup, options.in, options);
  if (options.out !== undefined || options.json) {
    throw new UserError("--out and --json need --in, because a live conversation is never written down.");
  }
  return talkLive(setup, wake, options.seed);
}

async function talkLive(setup: Setup, wake: WakeMode, seed: number | undefined): Promise<void> {
  const { audio, region } = setup.settings;
  const microphone = new SystemMicrophone(audio.microphone);
  // Found now, not after a minute of loading.
  await listenBriefly(microphone);
  const room: Room = {
    microphone,
    wake,
    openSink: (sampleRate) => openSystemSink(sampleRate, audio.speaker),
    observer: { onFault: reportFault, onActivity: (activity) => showStatus(`Teddy is ${activity}.`) },
    onReady(loop, stop) {
      if (region === "none")
        tell('No region is set, so Teddy gives no emergency number. Run "teddy settings".');
      tell(`Teddy is ready. ${HOW_TO_WAKE[wake]} Ctrl-C stops it.`);
      const noButton = new UserError(
        'There is no keyboard to wake Teddy with. Use a terminal, or "--wake phrase".',
      );
      const letGo = watchKeyboard({
        onPress: () => loop.press(),
        onQuit: () => stop.abort(null),
        onEnd: () => wake === "button" && stop.abort(noButton),
      });
      stop.signal.addEventListener("abort", letGo);
    },
  };
  await runToy(setup, room, seed).finally(() => showStatus(""));
}

async function talkToRecording(setup: Setup, path: string, { out, json, seed }: TalkOptions): Promise<void> {
  const microphone = new RecordedMicrophone(await readWav(path));
  if (out !== undefined) await requireRoomFor(out, path);
  let recording: RecordingSink | undefined;
  const openSink = (sampleRate: number): AudioSink => {
    if (out === undefined) return openSystemSink(sampleRate, setup.settings.audio.speaker);
    recording = new RecordingSink(sampleRate);
    return recording;
  };
  let turns = 0;
  const onTurn = (report: TurnReport): void => {
    turns++;
    (json ? printJson : printTurn)(report);
  };
  const observer: Observer = { onFault: reportFault, onTurn, onIgnored: ignoredSpeechNotices() };
  await runToy(
    setup,
    { microphone, recordingMs: microphone.durationMs, wake: "phrase", openSink, observer },
    seed,
  );
  if (out !== undefined && recording) await writeWav(out, recording.audio);
  if (turns === 0) tell(`Teddy found nothing to answer in ${path}.`);
}

async function requireRoomFor(out: string, input: string): Promise<void> {
  const [target, source] = await Promise.all([stat(out).catch(() => undefined), stat(input)]);
  if (target?.dev === source.dev && target.ino === source.ino) {
    throw new UserError(`--out would overwrite the recording ${input}. Name another file.`);
  }
  await requireWritable(out);
}

function printTurn({ heard, route, said, firstAudioMs }: TurnReport): void {
  print(`Child: ${heard}\nTeddy: ${said}\n       (${route}, first sound after ${firstAudioMs} ms)`);
}

/** Says why part of a recording got no answer, once for each stretch of speech. */
function ignoredSpeechNotices(): (positionMs: number, activity: Activity) => void {
  let lastAt = Number.NEGATIVE_INFINITY;
  return (positionMs, activity) => {
    const fix = activity === "asleep" ? 'Start it with "Teddy"' : "Leave a longer pause before it";
    const notice = `The speech at ${(positionMs / 1000).toFixed(1)} s was not answered, because Teddy was ${activity}.`;
    if (positionMs - lastAt > 2000) tell(`${notice} ${fix}.`);
    lastAt = positionMs;
  };
}
