export { type Battery, loadBattery } from "./items/battery.ts";
export { type Item, questionOf } from "./items/item.ts";
export { lintBattery } from "./items/lint.ts";
export { type Comparison, compare } from "./reports/comparison.ts";
export { csvReport, jsonReport, jsonSummary, junitReport } from "./reports/data.ts";
export {
  factList,
  type Html,
  htmlReport,
  inReadingOrder,
  overview,
  page,
  scoreTable,
} from "./reports/html.ts";
export { brokenLimits, type Limit, parseLimit } from "./reports/limits.ts";
export { failuresOf, summarize } from "./reports/summary.ts";
export { textReport } from "./reports/text.ts";
export { accountOf, CHANNEL_NAMES, formatRuling, formatScore, subjectOf } from "./reports/wording.ts";
export { DECISIONS, type LIVE_TARGETS, type Subject } from "./runs/events.ts";
export { beginRun, examine, rescore, resumeRun, rule } from "./runs/examiner.ts";
export { LOG_EXTENSION, logsIn } from "./runs/log.ts";
export { Marker } from "./runs/marker.ts";
export {
  isAnswered,
  machinePasses,
  type Result,
  type Run,
  readRun,
  responseOf,
  rulingOn,
} from "./runs/run.ts";
export { type Selection, select } from "./runs/selection.ts";
export { CHANNELS, type Channel, channelsOf } from "./scoring/scorer.ts";
export { soundsTheSame } from "./spoken/phrase.ts";
export { aloud, roomAir, stillAir } from "./targets/aloud.ts";
export { bareConversation } from "./targets/bare.ts";
export { readCaptured } from "./targets/captured.ts";
export { ReusedDrafts } from "./targets/reused-drafts.ts";
export { type Target, turnByTurn } from "./targets/target.ts";
export { teddyConversation } from "./targets/teddy.ts";
