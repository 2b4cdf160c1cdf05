export { cosine, type Encoder, type Passage, startEncoder } from "./encoder/encoder.ts";
export { type ChatTokenizer, loadChatTokenizer } from "./language/chat-tokenizer.ts";
export {
  CONTEXT_TOKENS,
  CUT_SHORT,
  type DraftRequest,
  type Exchange,
  type LanguageModel,
  type Persona,
  SAMPLING,
} from "./language/language-model.ts";
export { LateModel } from "./language/late-model.ts";
export { LlamaModel, type LlamaOptions } from "./language/llama-model.ts";
export { readTensors } from "./safetensors.ts";
export { hashFile } from "./store/digests.ts";
export { JOBS, type Job, Manifest, type Model, type Profile } from "./store/manifest.ts";
export { loadConverter, type PullProgress, pullModel } from "./store/pull.ts";
export { type Condition, filesInUse, type LocalFile, ModelStore } from "./store/store.ts";
export { Scheduler } from "./supervision/scheduler.ts";
export { type Engine, EngineFault, Supervisor } from "./supervision/supervisor.ts";
