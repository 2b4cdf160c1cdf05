export { LastingMicrophone, MICROPHONE_PATIENCE_MS, SILENT_MICROPHONE } from "./audio/lasting-microphone.ts";
export { LastingSink } from "./audio/lasting-sink.ts";
export { type Frame, type Microphone, RecordedMicrophone } from "./audio/microphone.ts";
export {
  type Audio,
  FRAME_MS,
  FRAME_SAMPLES,
  HEARING_RATE,
  isAudible,
  joinSamples,
  loudnessOf,
  peakOf,
  resampleForHearing,
  splitIntoFrames,
} from "./audio/samples.ts";
export { type AudioSink, filtered, openSystemSink, RecordingSink } from "./audio/sinks.ts";
export { type Playback, Speaker } from "./audio/speaker.ts";
export { SystemMicrophone } from "./audio/system-microphone.ts";
export { chime, hum } from "./audio/tones.ts";
export { LOUDEST_VOLUME, volumeControl } from "./audio/volume.ts";
export { readAudio, readWav, writeWav } from "./audio/wav.ts";
export { CLIP_MARGIN_MS } from "./hearing/clips.ts";
export { EARLY_MS, type Heard, type ScoredFrame, wordsIn, wordsInRecording } from "./hearing/hearing.ts";
export { mayBeWhispered } from "./hearing/soft-ending.ts";
export { startMoonshine, type Transcriber } from "./hearing/transcriber.ts";
export {
  MAYBE_VOICE,
  SHORTEST_VOICE_MS,
  SURELY_VOICE,
  startSilero,
  type VoiceDetector,
} from "./hearing/voice-detector.ts";
export { endsSurely } from "./text/sentence-ends.ts";
export { SentenceSplitter, splitSentences } from "./text/sentences.ts";
export { speakable } from "./text/speakable.ts";
export { spokenForm } from "./text/spoken-form.ts";
export { isUnfinished } from "./text/unfinished.ts";
export { preparedAudioFile, withPreparedAudio } from "./voice/prepared-audio.ts";
export { type Manner, type Pace, startPiper, type Voice } from "./voice/voice.ts";
export { callsTeddy, isOnlyTheName } from "./wake/name.ts";
export { startPorcupine, type WakeWord } from "./wake/porcupine.ts";
