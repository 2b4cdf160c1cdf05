import { toCardinal } from "n2words/en-US";

export function spokenForm(text: string): string {
  return text.replace(/\d{1,15}/g, (digits) => toCardinal(digits));
}
