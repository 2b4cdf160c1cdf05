import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { SentenceSplitter, splitSentences } from "../../../src/speech/text/sentences.ts";

/** Each text has a bar where a sentence ends. */
const MARKED = [
  "Hello there.|How are you?|Great!",
  "Really?!|Yes!!!|Good.",
  "Pi is about 3.14, you know.|Neat!",
  "Dr. Seuss met Mr. Fox and Mrs. Badger on Mt. Fuji.",
  "J. K. Rowling and A. A. Milne wrote books.|Read one!",
  "John F. Kennedy liked T. rex.",
  "Pick a pet, e.g. Rex.",
  "Come at 3 p.m. today or 4 p.m. Monday.",
  "We eat at 6 p.m.|Dinner is soup.",
  "The U.S. Navy is in the U.S.|It has ships.",
  "St. Patrick lived on Elm St.|That is a joke.",
  "Bring pens, glue, etc. to class.|Bring hats, etc.|Scarves help too.",
  "Take bus No. 5 home.|No.|Walk!",
  "It is 6 ft. tall.|Come in.|Sit down.",
  "So do I.|You try!",
  "So am I.|Penguins are too.",
  "It has vitamin C.|Oranges do too.",
  "The answer is B.|Can you see why?",
  "1. Wash.|2. Dry.",
  "Try these: 1. Hop.|2. Skip.",
  "12.|Well done!",
  "I count 1.|You count 2.|Go!",
  "Well... maybe not…|Yes . . . or no.",
  '"Hello!" said the fox.|"Who are you?"|Nobody knew.',
  "“Run!” she cried.|(It was late.)|They ran.",
  "**Wow!**|That is big!🎉|Next one.",
];

const PIECES = [
  "Dr.",
  "I.",
  "J.",
  "1.",
  "2.",
  "p.m.",
  "...",
  "No.",
  "You",
  "cat",
  "!",
  '"',
  ",",
  "🎉",
  " ",
  " ",
  "\n",
];
const texts = fc
  .array(
    fc.oneof(fc.constantFrom(...PIECES), fc.constantFrom(" ", "la ".repeat(60)), fc.string({ maxLength: 3 })),
    {
      maxLength: 40,
      size: "max",
    },
  )
  .map((pieces) => pieces.join(""));

describe("splitSentences", () => {
  it.each(MARKED)("splits %s", (marked) => {
    expect(splitSentences(marked.replaceAll("|", " "))).toEqual(marked.split("|"));
  });

  it("ends a sentence at a line break, and gives no empty one", () => {
    expect(splitSentences("  Roses\r\n\r\n7. Ask Dr.\nWho \n")).toEqual(["Roses", "7. Ask Dr.", "Who"]);
    expect(splitSentences(" \n ")).toEqual([]);
  });

  it("cuts a ramble at its last comma, or else at a space", () => {
    const clause = `${"on and ".repeat(35)}on,`;
    expect(splitSentences(`${clause} ${clause}`)).toEqual([clause, clause]);
    expect(splitSentences("word ".repeat(130)).map((part) => part.length)).toEqual([304, 304, 39]);
  });

  it("loses and adds nothing", () => {
    const check = (text: string) => {
      expect(splitSentences(text).join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
    };
    fc.assert(fc.property(texts, check), { seed: 1, numRuns: 300 });
  });
});

describe("SentenceSplitter", () => {
  it.each([
    ["Hi there!", " ", "Hi there!"],
    ["Hi there", "\n", "Hi there"],
    ['"Stop!" ', "T", '"Stop!"'],
    ["So do I. ", "Y", "So do I."],
  ])("holds %j only until %j comes", (start, next, sentence) => {
    const splitter = new SentenceSplitter();
    expect(splitter.push(start)).toEqual([]);
    expect(splitter.push(next)).toEqual([sentence]);
  });

  it("starts afresh after the end", () => {
    const splitter = new SentenceSplitter();
    splitter.push("1. Hop");
    expect(splitter.end()).toEqual(["1. Hop"]);
    expect(splitter.end()).toEqual([]);
    expect(splitter.push("2. Right! ")).toEqual(["2.", "Right!"]);
  });

  it("gives the same sentences however the text is chunked", () => {
    const check = (text: string, sizes: number[]) => {
      const splitter = new SentenceSplitter();
      const sentences: string[] = [];
      let at = 0;
      for (const size of [...sizes, text.length]) {
        sentences.push(...splitter.push(text.slice(at, at + size)));
        at += size;
      }
      expect([...sentences, ...splitter.end()]).toEqual(splitSentences(text));
    };
    fc.assert(fc.property(texts, fc.array(fc.nat(9), { maxLength: 80, size: "max" }), check), {
      seed: 2,
      numRuns: 300,
    });
  });
});
