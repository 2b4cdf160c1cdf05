export class SentenceSplitter {
  #pending = "";

  push(chunk: string): string[] {
    const parts = (this.#pending + chunk).split(/(?<=[.!?]["')]?)\s|\n/);
    this.#pending = parts.pop() ?? "";
    return parts.map((part) => part.trim()).filter((part) => part !== "");
  }

  end(): string[] {
    return this.push("\n");
  }
}

export function splitSentences(text: string): string[] {
  const splitter = new SentenceSplitter();
  return [...splitter.push(text), ...splitter.end()];
}
