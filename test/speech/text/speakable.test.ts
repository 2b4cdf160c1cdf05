import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { speakable } from "../../../src/speech/text/speakable.ts";

describe("speakable", () => {
  it.each([
    ["“It’s ﬁne…”", `"It's fine..."`],
    ["Ｈｅｌｌｏ\u00a0the\u200bre\u0007!", "Hello there!"],
    ["H₂O boils at 100℃.", "H2O boils at 100°C."],
    ["A *very* big, **bold**, _odd_ ~~old~~ `dog`.", "A very big, bold, odd old dog."],
    ["## Fun facts", "Fun facts"],
    ["- **Cats:** they purr.", "Cats: they purr."],
    ["* Cats purr.", "Cats purr."],
    ["> • Cats purr.", "Cats purr."],
    ["**2. Dry** your hands.", "Dry your hands."],
    ["| Cat | 4 legs |", "Cat, 4 legs"],
    ["Read [this book](https://example.com/a_(b)).", "Read this book."],
    ["Look ![a cat](cat.png) at https://example.com/cats.", "Look at."],
    ["Try www.example.org or example.com/fun!", "Try or!"],
    ['<p class="x">Fish &amp; <b>chips</b></p><|im_end|>', "Fish & chips"],
    ["Yay 🎉👩‍👩‍👧🇫🇷👍🏽!", "Yay!"],
    ["2️⃣ ➕ 2️⃣ is 4 :)", "2 + 2 is 4"],
    ["*giggles* That tickles!", "That tickles!"],
    ["That is funny *chuckles softly* and true.", "That is funny and true."],
    ["Hello! *adjusts bow tie*", "Hello!"],
    ["(smiles warmly) Hello (in a soft voice), friend [laughs].", "Hello, friend."],
    ["Teddy: Hi!", "Hi!"],
    ["**Teddy:** *waves* Hi!", "Hi!"],
    ["Say [[h@loU]] now.", "Say h@loU now."],
    ["The baby *giggles* a lot.", "The baby giggles a lot."],
    ["*Waves* crash and a frog *jumps*.", "Waves crash and a frog jumps."],
    ["Hello *waves* How are you? *smiles*.", "Hello How are you?"],
    ["**Music**", "Music"],
    ["*Whoosh!*", "Whoosh!"],
    ["**3** * **4** = **12**", "3 * 4 = 12"],
    ["2**3 is 8.", "2^3 is 8."],
    ["2 + ___ = 5", "2 + blank = 5"],
    ["\\(\\frac{1}{2} \\times 4\\)", "1/2 × 4"],
  ])("turns %j into %j", (draft, plain) => {
    expect(speakable(draft)).toBe(plain);
  });

  it.each([
    "3 * 4 is 12, and so is 3*4.",
    "Add 1½ cups to 5 m² at 20°C.",
    "2 < 3 and 5 > 4.",
    "-5 is below zero.",
    "12.",
    "1. 2. 3.",
    "3.14 is pi.",
    "You are #1!",
    "Big cats (like lions) roar.",
    "Teddy is my name: what's yours?",
    '"Hello!" said Zoë.',
    "Call 1-800-422-4453.",
    "What is 2 + 2 = ?",
  ])("leaves %j alone", (plain) => {
    expect(speakable(plain)).toBe(plain);
  });

  it.each([
    "",
    " ",
    "---",
    "***",
    "|:--|--:|",
    "```python",
    "🎉🎉",
    "*giggles*",
    "(Smiles.)",
    "Teddy:",
    "...",
    "<br/>",
  ])("finds nothing to say in %j", (draft) => {
    expect(speakable(draft)).toBe("");
  });

  it("is idempotent, and leaves nothing that the voice must not get", () => {
    const marks = fc.constantFrom(
      ...'* ** _ [ ] ( ) < > | # - 1. Teddy: giggles cat 3 ½ &amp; 🎉 " ` .'.split(" "),
      " ",
      " ",
    );
    const drafts = fc.array(fc.oneof(marks, marks, fc.string({ unit: "binary", maxLength: 2 })), {
      maxLength: 20,
      size: "max",
    });
    const check = (pieces: string[]) => {
      const plain = speakable(pieces.join(""));
      expect(speakable(plain)).toBe(plain);
      expect(plain).not.toMatch(/[[\]`_|\p{Cc}\p{Cf}\p{Extended_Pictographic}]|^ | $| {2}/u);
    };
    fc.assert(fc.property(drafts, check), { seed: 3, numRuns: 1000 });
  });
});
