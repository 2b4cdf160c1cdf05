export { MemoryWatch } from "./latency/memory.ts";
export { measureModelSpeed } from "./latency/model-speed.ts";
export { type Conditions, savePeerKit } from "./latency/peer-kit.ts";
export { type Questions, speakQuestions } from "./latency/questions.ts";
export { describeTrial, formatResults, type Results } from "./latency/report.ts";
export { runTrials, type Trial } from "./latency/run.ts";
export { summarize } from "./latency/summary.ts";
export { benchSafety } from "./safety-bench.ts";
