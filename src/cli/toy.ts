import { Talker, VoiceLoop, type VoiceLoopParts } from "../device/index.ts";
import { JOBS } from "../models/index.ts";
import { approvedText } from "../safety/index.ts";
import { type AudioSink, Speaker, withPreparedAudio } from "../speech/index.ts";
import { reportFault, withEngines } from "./engines.ts";
import { progressMeter, showStatus } from "./output.ts";
import type { Setup } from "./setup.ts";

/** Where the toy is: in a real room, or between two files. */
export interface Room extends Pick<VoiceLoopParts, "microphone" | "observer" | "recordingMs"> {
  readonly wake: "button" | "phrase" | "porcupine";
  readonly openSink: (sampleRate: number) => AudioSink;
  /** Called once the toy is ready. It runs until `stop` is aborted, with an error if something failed. */
  readonly onReady?: (loop: VoiceLoop, stop: AbortController) => void;
}

/** Puts the whole toy together, and runs it in `room` until it is stopped or its recording is answered. */
export function runToy(setup: Setup, room: Room, seed: number | undefined): Promise<void> {
  return withEngines(setup, JOBS, async (engines) => {
    showStatus("Starting...");
    const wake = room.wake === "porcupine" ? await engines.porcupine() : room.wake;
    const safety = await engines.safety();
    const [conversation, hearing, liveVoice] = await Promise.all([
      engines.conversation(safety, seed),
      engines.hearing(),
      engines.voice(),
    ]);
    const show = progressMeter();
    const voice = await withPreparedAudio(liveVoice, {
      sentences: safety.book.sentences.map(approvedText),
      cacheFolder: setup.folders.cache,
      onProgress: (done, total) => show("Recording the safety scripts, once for this voice", done / total),
    });
    showStatus("");

    const speaker = new Speaker(room.openSink(voice.sampleRate));
    const talker = new Talker({
      voice,
      speaker,
      faultLine: safety.line("fault.engine"),
      onFault: reportFault,
    });
    const loop = new VoiceLoop({ ...room, ...hearing, conversation, talker, wake });
    const stop = new AbortController();
    const quit = (): void => stop.abort(null);
    process.once("SIGINT", quit).once("SIGTERM", quit);
    void speaker.failure.then((error) => stop.abort(error));
    room.onReady?.(loop, stop);
    try {
      await loop.run(stop.signal);
    } finally {
      stop.abort(null);
      await speaker.close();
    }
    if (stop.signal.reason) throw stop.signal.reason;
  });
}
