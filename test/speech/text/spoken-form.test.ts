import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { spokenForm } from "../../../src/speech/text/spoken-form.ts";

const READINGS: Record<string, [written: string, spoken: string][]> = {
  numbers: [
    ["I see 0, 7 and 342 ants.", "I see zero, seven and three hundred forty-two ants."],
    ["It is 238,900 miles.", "It is two hundred thirty-eight thousand nine hundred miles."],
    ["Try -8, 3.14 or .1875.", "Try minus eight, three point one four or point one eight seven five."],
    ["About 40 000 bees.", "About forty thousand bees."],
    ["Count 1,2,3!", "Count one, two, three!"],
    ["3-2-1, go!", "three, two, one, go!"],
    ["Agent 007 is a 6-year-old.", "Agent zero zero seven is a six-year-old."],
    ["Her 2nd, 43rd and 100th hop.", "Her second, forty-third and one hundredth hop."],
    ["Count in 6s and 100s.", "Count in sixes and hundreds."],
    ["Eat 1/2, 3/4 or 5/8.", "Eat one half, three quarters or five eighths."],
    ["Use 1½ or 2 1/8 cups.", "Use one and a half or two and an eighth cups."],
    ["About 71% is sea.", "About seventy-one percent is sea."],
  ],
  "years and dates": [
    ["It flew in 1969.", "It flew in nineteen sixty-nine."],
    ["In 1903 brothers flew.", "In nineteen oh three brothers flew."],
    ["It has 1500 legs.", "It has one thousand five hundred legs."],
    ["It broke in 1250 pieces.", "It broke in one thousand two hundred fifty pieces."],
    [
      "1850 + 1 = 1851",
      "one thousand eight hundred fifty plus one equals one thousand eight hundred fifty-one",
    ],
    ["The 1980s, the '90s and the 1800s.", "The nineteen eighties, the nineties and the eighteen hundreds."],
    ["The 1920s-30s.", "The nineteen twenties to thirties."],
    ["It lasted 1939–45.", "It lasted nineteen thirty-nine to forty-five."],
    ["Between 1066 and 1087.", "Between ten sixty-six and ten eighty-seven."],
    ["On July 4, 1776, it rained.", "On July fourth, seventeen seventy-six, it rained."],
    ["On Oct. 31 or the 5th of November.", "On October thirty-first or the fifth of November."],
    ["Come on 6 december.", "Come on the sixth of December."],
    ["These 2 may march 3 miles.", "These two may march three miles."],
    [
      "3/14/2015 or 2008-09-21",
      "March fourteenth, twenty fifteen or September twenty-first, two thousand eight",
    ],
    ["From 44 B.C. to A.D. 79.", "From forty-four BC to AD seventy-nine."],
  ],
  "clock times": [
    ["Wake at 7:00 or 7:05.", "Wake at seven o'clock or seven oh five."],
    ["At 8:30 a.m. we go.", "At eight thirty AM we go."],
    ["Bed is at 8 p.m. Sleep well!", "Bed is at eight PM. Sleep well!"],
    ["Open 9am-5pm.", "Open nine AM to five PM."],
    ["At 6:15:20 pm.", "At six fifteen PM."],
  ],
  money: [
    ["It is $1, $0.05 or $3.50.", "It is one dollar, five cents or three dollars and fifty cents."],
    ["Pay £2.01, 50p, 1¢ or 9 €.", "Pay two pounds and one penny, fifty pence, one cent or nine euros."],
    ["It cost $2.5 million.", "It cost two point five million dollars."],
    ["A $5 bill.", "A five dollar bill."],
    ["Save $2-$4/wk.", "Save two to four dollars per week."],
  ],
  "units and ranges": [
    ["1 km is 1,000 m.", "one kilometer is one thousand meters."],
    ["He is 6 ft. 1 in. tall.", "He is six feet one inch tall."],
    ["She is 4'2\".", "She is four feet two inches."],
    ["Put 5 in the box.", "Put five in the box."],
    ["A 5 km run at 12 km/h.", "A five kilometer run at twelve kilometers per hour."],
    ["It is -1°C or 30 °F.", "It is minus one degree Celsius or thirty degrees Fahrenheit."],
    ["Take 9 m² and 2 cm³.", "Take nine square meters and two cubic centimeters."],
    ["Add 3/4 tsp of salt.", "Add three quarters of a teaspoon of salt."],
    ["Cats sleep 12-16 hours.", "Cats sleep twelve to sixteen hours."],
    ["For ages 4 - 12.", "For ages four to twelve."],
    ["Between 5-10 kg.", "Between five and ten kilograms."],
  ],
  arithmetic: [
    ["100 + 12 = 112", "one hundred plus twelve equals one hundred twelve"],
    ["9-4=5", "nine minus four equals five"],
    ["What is 10-3?", "What is ten minus three?"],
    ["Try 8 - 2.", "Try eight minus two."],
    ["3 x 4, 3×4 and 3 * 4", "three times four, three times four and three times four"],
    ["12/4 = 12 ÷ 4", "twelve divided by four equals twelve divided by four"],
    ["1/2 + 1/4 = ?", "one half plus one quarter equals what?"],
    ["2 < 3 and 5 > 4", "two is less than three and five is greater than four"],
    ["5² + 2³ + 10⁶", "five squared plus two cubed plus ten to the power of six"],
    ["Is 7 > 5?", "Is seven greater than five?"],
    ["5 figs - 2 figs = 3 figs", "five figs minus two figs equals three figs"],
    ["Open 24/7.", "Open twenty-four seven."],
  ],
  abbreviations: [
    ["Dr. Lee & Mrs. Fox met Mr. Toad.", "Doctor Lee and Missus Fox met Mister Toad."],
    ["St. Bernards climb Mt. Fuji.", "Saint Bernards climb Mount Fuji."],
    ["It is on Elm St.", "It is on Elm Street."],
    ["Cats vs. dogs, e.g. pugs, etc.", "Cats versus dogs, for example pugs, et cetera."],
    ["Bus No. 5 is #1.", "Bus number five is number one."],
    [
      "Henry VIII and Queen Elizabeth I lived before World War II.",
      "Henry the eighth and Queen Elizabeth the first lived before World War two.",
    ],
    ["I told Henry I would come.", "I told Henry I would come."],
    ["A T. rex in 3D drinks H2O.", "A T rex in three D drinks H two O."],
    ["A is for ant. A cat is C-A-T.", "eigh is for ant. A cat is C, eigh, T."],
    ["Seat 4A has A4 paper.", "Seat four eigh has eigh four paper."],
    ["A. A. Milne saw the U.S.A.", "eigh eigh Milne saw the U S eigh."],
  ],
  "phone numbers": [
    ["Call 911 now.", "Call nine one one now."],
    ["Call 999, call 112 or call 000.", "Call nine nine nine, call one one two or call zero zero zero."],
    ["Call or text 988.", "Call or text nine eight eight."],
    ["The emergency number is 112.", "The emergency number is one one two."],
    ["Dial 9-1-1.", "Dial nine one one."],
    ["It is 0800 1111.", "It is zero eight zero zero, one one one one."],
    ["It is 1-800-422-4453.", "It is one, eight zero zero, four two two, four four five three."],
    ["It is 1-800-668-6868.", "It is one, eight zero zero, six six eight, six eight six eight."],
    ["It is 1800 55 1800.", "It is one eight zero zero, five five, one eight zero zero."],
    ["It is 116 111.", "It is one one six, one one one."],
    ["Text HOME to 741741.", "Text HOME to seven four one, seven four one."],
    ["Call 1-800-4-A-CHILD.", "Call one, eight zero zero, four, eigh, child."],
    ["Ring 0800 1111 24 hours a day.", "Ring zero eight zero zero, one one one one twenty-four hours a day."],
    ["What is 911?", "What is nine one one?"],
    ["We call 1000000 a million.", "We call one million a million."],
    ["I see 911 stars.", "I see nine hundred eleven stars."],
    ["After 998 comes 999.", "After nine hundred ninety-eight comes nine hundred ninety-nine."],
    ["We call 100 years a century.", "We call one hundred years a century."],
  ],
};

describe("spokenForm", () => {
  describe.each(Object.entries(READINGS))("%s", (_, readings) => {
    it.each(readings)("reads %s", (written, spoken) => {
      expect(spokenForm(written)).toBe(spoken);
    });
  });

  it("leaves ordinary words and punctuation alone", () => {
    const text = `"Well... am I late?" asked Ms Fox's well-known friend; no, (not) at all!`;
    expect(spokenForm(text)).toBe(text.replace("Ms", "Miz"));
  });

  it("reads an absurdly long number digit by digit", () => {
    expect(spokenForm("7".repeat(5000))).toBe("seven ".repeat(5000).trim());
  });

  it("is idempotent and leaves no digit", () => {
    const signs = fc.constantFrom(
      ..."$ £ % . , : / - + = x ² ½ ٣ °C km th s p.m. call May Dr. St. Henry II A".split(" "),
    );
    const piece = fc.oneof(
      signs,
      fc.constant(" "),
      fc.nat(30).map(String),
      fc.nat(3000).map(String),
      fc.string({ unit: "binary", maxLength: 1 }),
    );
    const check = (pieces: string[]) => {
      const spoken = spokenForm(pieces.join(""));
      expect(spoken).not.toMatch(/\p{N}/u);
      expect(spokenForm(spoken)).toBe(spoken);
    };
    fc.assert(fc.property(fc.array(piece, { maxLength: 14, size: "max" }), check), {
      seed: 4,
      numRuns: 1000,
    });
  });
});
