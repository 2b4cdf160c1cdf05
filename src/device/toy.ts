import type { LanguageModel } from "../models/index.ts";
import type { Safety } from "../safety/index.ts";
import {
  type AudioSink,
  filtered,
  Speaker,
  type Transcriber,
  type Voice,
  type VoiceDetector,
  volumeControl,
} from "../speech/index.ts";
import { Conversation, type ConversationParts } from "./conversation/conversation.ts";
import type { Secret } from "./guessing/secrets.ts";
import { type HouseRules, Responder } from "./voice-loop/responder.ts";
import { Talker, type TalkerParts } from "./voice-loop/talker.ts";
import { VoiceLoop, type VoiceLoopParts } from "./voice-loop/voice-loop.ts";

/** All that takes time to load. */
export interface Faculties {
  readonly safety: Safety;
  readonly secrets: readonly Secret[];
  readonly model: LanguageModel;
  readonly detector: VoiceDetector;
  readonly transcriber: Transcriber;
  readonly voice: Voice;
}

/** Where the toy is: in a real room, between two files, or on the bench. */
export interface Room
  extends Pick<
      VoiceLoopParts,
      "microphone" | "wake" | "observer" | "recordingMs" | "cancelsEcho" | "patience"
    >,
    Pick<TalkerParts, "onSentence"> {
  readonly rules: HouseRules;
  readonly volume: number;
  readonly openSink: (sampleRate: number) => AudioSink;
  /** Told of each frame on its way to the speaker, before its volume is set. */
  readonly onFrame?: (frame: Float32Array) => void;
  readonly seed?: ConversationParts["seed"] | undefined;
}

export interface Toy {
  readonly loop: VoiceLoop;
  /** The caller closes it. */
  readonly speaker: Speaker;
}

export function buildToy({ safety, secrets, model, voice, ...hearing }: Faculties, room: Room): Toy {
  const { seed, rules, onSentence, onFrame } = room;
  const { onFault } = room.observer;
  const setVolume = volumeControl(room.volume);
  const speaker = new Speaker(
    filtered(room.openSink(voice.sampleRate), (frame) => {
      onFrame?.(frame);
      return setVolume(frame);
    }),
  );
  const conversation = new Conversation({
    safety,
    model,
    secrets,
    onFault,
    ...(seed !== undefined && { seed }),
  });
  const responder = new Responder(conversation, safety, rules);
  const talker = new Talker({ voice, speaker, faultLine: safety.line("fault.engine"), onFault, onSentence });
  return { loop: new VoiceLoop({ ...room, ...hearing, responder, talker }), speaker };
}
