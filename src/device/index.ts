export { Body } from "./body/body.ts";
export { Button } from "./body/button.ts";
export { inspectPart } from "./body/inspection.ts";
export { type PartPaths, partPaths } from "./body/parts.ts";
export { Conversation, type ConversationParts, type Turn } from "./conversation/conversation.ts";
export { personaFor } from "./conversation/persona.ts";
export { MOST_SENTENCES, replyKindFor } from "./conversation/reply-length.ts";
export { loadSecrets, type Secret } from "./guessing/secrets.ts";
export { Caretaker } from "./health/caretaker.ts";
export { COOL, type Heat, heatAfter } from "./health/heat.ts";
export { rehearse } from "./health/rehearsal.ts";
export { isFirstStart, notifyReady, notifySystemd, watchdogIntervalMs } from "./health/systemd.ts";
export { describeVitals, readVitals, type Vitals } from "./health/vitals.ts";
export { type Clock, hardwareClock, NO_CLOCK, systemClock } from "./limits/clock.ts";
export { Timekeeper } from "./limits/timekeeper.ts";
export { type SettingsTrial, withLastGood } from "./settings/last-good.ts";
export {
  DEFAULT_SETTINGS,
  isVoiceFile,
  readSettings,
  type Settings,
  WAKE_MODES,
  type WakeMode,
} from "./settings/settings.ts";
export { choice, wholeNumber } from "./settings/values.ts";
export { buildToy, type Faculties, type Room, type Toy } from "./toy.ts";
export { PAUSE_MS } from "./turn-taking/end-of-turn.ts";
export type { Activity } from "./voice-loop/floor.ts";
export { type HouseRules, NO_RULES, Responder } from "./voice-loop/responder.ts";
export { Talker, type TalkerParts } from "./voice-loop/talker.ts";
export type { TurnReport } from "./voice-loop/turns.ts";
export { type Observer, type Status, VoiceLoop, type VoiceLoopParts } from "./voice-loop/voice-loop.ts";
