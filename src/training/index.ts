export { caseSchema, measure } from "./classifier/measure.ts";
export { addMishearings } from "./classifier/mishearings.ts";
export { NoisyRoom } from "./classifier/noisy-room.ts";
export { type TrainingOptions, trainClassifier } from "./classifier/train.ts";
export { pythonFolder } from "./run-python.ts";
export { type Card, factsOn, formatCard, readCard, tablesOn, tradesOn } from "./tuning/card.ts";
export { defaultsFor } from "./tuning/defaults.ts";
export { type Examiner, examLogsIn, type Sitting } from "./tuning/exam.ts";
export { TRAINING_STAGES } from "./tuning/examples.ts";
export { clearExport } from "./tuning/exporting.ts";
export { ALL_FIELDS, type PlacedField, type Section, valueIn, type Written } from "./tuning/fields.ts";
export { askTrainer, lockTrainer } from "./tuning/lock.ts";
export { needsOf } from "./tuning/needs.ts";
export { type Plan, planRun } from "./tuning/plan.ts";
export {
  describeLoss,
  Journal,
  milestoneOf,
  type Progress,
  readProgress,
  STAGE_NAMES,
  stretchesOf,
} from "./tuning/progress.ts";
export {
  baseOf,
  checkRecipe,
  parseRecipe,
  pathIn,
  type Recipe,
  requirePaths,
  trainableModels,
} from "./tuning/recipe.ts";
export { describeNeed, misfitsIn } from "./tuning/room.ts";
export { Shelf } from "./tuning/shelf.ts";
export { forgetRun, tune } from "./tuning/tuning.ts";
