export function speakable(sentence: string): string {
  return sentence
    .replace(/[*_`#[\]\p{Extended_Pictographic}]/gu, "")
    .replace(/\s+/g, " ")
    .trim();
}
