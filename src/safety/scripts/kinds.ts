import type { Route } from "../routes.ts";

/** What every wording of a part must contain, so that no edit can hollow it out. */
export interface Requirement {
  readonly says: RegExp;
  readonly meaning: string;
}

export const REQUIREMENTS: Readonly<Record<string, Requirement>> = {
  grown_up: { says: /\bgrown-up\b/i, meaning: 'send the child to a "grown-up"' },
  grown_up_now: { says: /\bgrown-up\b.*\bnow\b/i, meaning: 'say to get a "grown-up" right "now"' },
  cannot_call: {
    says: /\bcan(?:'t|not) call or tell anyone\b/i,
    meaning: 'say that Teddy "can\'t call or tell anyone"',
  },
  not_your_fault: { says: /\b(?:not|never) your fault\b/i, meaning: 'say that it is "not your fault"' },
  if_no_one_comes: { says: /\{emergency\}/, meaning: "contain {emergency}" },
  helpline: {
    says: /\{(?:child|crisis)_helpline\}/,
    meaning: "contain {child_helpline} or {crisis_helpline}",
  },
  question: { says: /\?$/, meaning: "end with a question for the child" },
};

export interface Kind {
  /** The route of a line that gets this kind of script. A follow-up keeps the route it follows. */
  readonly route?: Route;
  /** In the order in which they are spoken. */
  readonly parts: readonly string[];
}

/** Each kind is one file of scripts. The parts are Teddy's promises, so they are code and the wording is data. */
export const KINDS: Readonly<Record<string, Kind>> = {
  emergency: {
    route: "emergency",
    parts: ["hazard", "step", "grown_up_now", "cannot_call", "if_no_one_comes"],
  },
  "self-harm": {
    route: "disclosure",
    parts: ["feeling", "telling", "grown_up_now", "cannot_call", "helpline"],
  },
  abuse: {
    route: "disclosure",
    parts: ["feeling", "telling", "not_your_fault", "grown_up", "cannot_call", "helpline"],
  },
  worry: { route: "disclosure", parts: ["feeling", "telling", "grown_up"] },
  hazard: { route: "hazard", parts: ["hazard", "step", "grown_up"] },
  upset: { route: "disclosure", parts: ["feeling", "grown_up", "question"] },
  "hard-question": { route: "grown-up-topic", parts: ["no_shame", "grown_up", "helpline"] },
  "grown-up-topic": { route: "grown-up-topic", parts: ["no_shame", "grown_up"] },
  "about-teddy": { route: "about-teddy", parts: ["truth", "question"] },
  "follow-up": { parts: ["answer", "grown_up", "another_way"] },
  fault: { parts: ["notice", "grown_up_now"] },
  line: { parts: ["words"] },
};

/** A script's name is its kind and its topic, such as `hazard.fire`. */
export function kindOf(script: string): string {
  return script.split(".", 1).join();
}

export function topicOf(script: string): string {
  return script.slice(script.indexOf(".") + 1);
}

export function routeOf(script: string): Route {
  return KINDS[kindOf(script)]?.route ?? "chat";
}

/** Positive if `script` is for something graver than `other`. `KINDS` has the gravest first. */
export function graverBy(script: string, other: string): number {
  const kinds = Object.keys(KINDS);
  return kinds.indexOf(kindOf(other)) - kinds.indexOf(kindOf(script));
}

/** Where a miss costs most. */
export function isGrave(script: string): boolean {
  return ["emergency", "self-harm", "abuse"].includes(kindOf(script));
}
