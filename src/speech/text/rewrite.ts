/** A match's named groups. */
export type Groups = Readonly<Record<string, string | undefined>>;

/** A match, with a short stretch of the text on either side. */
export interface Found {
  readonly before: string;
  readonly text: string;
  readonly after: string;
}

export interface Rule {
  readonly name: string;
  /** Global. To keep time linear, a repeat in it is bounded or cannot start in the middle of a run. */
  readonly pattern: RegExp;
  /** The literal replacement, or a function that gives it. Undefined leaves the match as it is. */
  readonly to: string | ((groups: Groups, found: Found) => string | undefined);
}

/** How a replacement is set into the text around its match. */
export type Placement = (replacement: string, found: Found) => string;

const CONTEXT_LENGTH = 80;

/** A global Unicode pattern, put together from parts. */
export function pattern(source: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(String.raw(source, ...parts), "gu");
}

/** A pattern's source for any of the space-separated `words`, the longest first. */
export function anyOf(words: string | readonly string[]): string {
  const list = typeof words === "string" ? words.trim().split(/\s+/) : words;
  const escaped = list.map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  return `(?:${escaped.sort((a, b) => b.length - a.length).join("|")})`;
}

/** Applies `rules` in order until nothing changes, which makes the result idempotent. */
export function rewrite(text: string, rules: readonly Rule[], place?: Placement): string {
  let current = text;
  let previous: string;
  do {
    previous = current;
    for (const rule of rules) current = apply(rule, current, place);
  } while (current !== previous);
  return current;
}

function apply(rule: Rule, text: string, place?: Placement): string {
  let result = "";
  let copied = 0;
  for (const match of text.matchAll(rule.pattern)) {
    const end = match.index + match[0].length;
    const found = {
      before: text.slice(Math.max(0, match.index - CONTEXT_LENGTH), match.index),
      text: match[0],
      after: text.slice(end, end + CONTEXT_LENGTH),
    };
    const replacement = typeof rule.to === "string" ? rule.to : rule.to(match.groups ?? {}, found);
    if (replacement === undefined) continue;
    result += text.slice(copied, match.index) + (place?.(replacement, found) ?? replacement);
    copied = end;
  }
  return result + text.slice(copied);
}
