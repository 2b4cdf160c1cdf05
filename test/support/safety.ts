import { loadSafetyData, Safety } from "../../src/safety/index.ts";

/** A classifier that finds nothing. */
export const OBLIVIOUS = {
  scripts: [],
  findingsIn: async () => ({ subjects: [] }),
  objectionTo: async (_, suspicion) => suspicion,
};

export const safetyData = await loadSafetyData();

/** The shipped rules and scripts, with a stand-in for the classifier. */
export function safetyWith(classifier = OBLIVIOUS, region = "none") {
  return new Safety(safetyData, classifier, region);
}
