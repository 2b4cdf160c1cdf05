export { Chance } from "./classifier/chance.ts";
export { caseSchema, measure } from "./classifier/measure.ts";
export { addMishearings } from "./classifier/mishearings.ts";
export { NoisyRoom } from "./classifier/noisy-room.ts";
export { formatRate } from "./classifier/rate.ts";
export { type TrainingOptions, trainClassifier } from "./classifier/train.ts";
