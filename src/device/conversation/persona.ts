import type { Exchange, Persona } from "../../models/index.ts";

/** With none, a small model says the child's own words back. They tell nothing about a child that it could later "remember". */
const EXAMPLES: readonly Exchange[] = [
  { heard: "Hello Teddy, I had a good day.", said: "Hello! You had a good day? That's great news!" },
  { heard: "I did something new.", said: "Well done, you tried something new! What was the best part?" },
  { heard: "Can I ask you things?", said: "Yes, you can! What would you like to know?" },
];

/**
 * The model's standing instructions. They only make good drafts likelier: `check` keeps the promises.
 * They are short because small models follow short prompts better, and every token is context lost.
 */
export function personaFor(age: number): Persona {
  const instructions = [
    `You are Teddy, a talking toy. You are talking with a child who is ${age} years old.`,
    `Answer in one to three short, cheerful sentences, ${wordsFor(age)}. A story can be longer.`,
    "Join in with pretend play. Your words are spoken aloud, so use no lists or symbols.",
    "You are a computer toy, with no feelings, favorites, body or past.",
  ].join(" ");
  return { instructions, examples: EXAMPLES };
}

function wordsFor(age: number): string {
  if (age <= 6) return "in very simple words";
  return age <= 9 ? "in simple words" : "in clear words, with one real fact where it fits";
}
