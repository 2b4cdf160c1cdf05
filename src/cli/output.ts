export const EXIT = { done: 0, checkFailed: 1, fault: 2 } as const;

const CLEAR_LINE = "\r\u001b[K";
const REDRAW_MS = 100;

/** A result, on standard output. */
export function print(line: string): void {
  process.stdout.write(`${line}\n`);
}

export function printJson(record: object): void {
  print(JSON.stringify(record));
}

/** Rows of cells, in aligned columns. */
export function printTable(rows: readonly (readonly string[])[]): void {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  for (const row of rows) {
    const cells = row.map((cell, column) => cell.padEnd(widthOf(column)));
    print(cells.join("  ").trimEnd());
  }
}

/** Progress or a problem, as one line on standard error. */
export function tell(message: string): void {
  // A file's name or text could otherwise break the line, or drive the terminal.
  const line = message.replace(/\p{Cc}+/gu, " ");
  process.stderr.write(`${process.stderr.isTTY ? CLEAR_LINE : ""}${line}\n`);
}

/** A line that the next one replaces. It is shown only on a terminal. */
export function showStatus(status: string): void {
  if (process.stderr.isTTY)
    process.stderr.write(`${CLEAR_LINE}${status.slice(0, process.stderr.columns - 1)}`);
}

/** Returns a function that shows how far a task has come: live on a terminal, and each quarter in a log. */
export function progressMeter(): (task: string, share: number) => void {
  let last = { task: "", quarter: 0, at: 0 };
  return (task, share) => {
    const [quarter, at] = [Math.floor(share * 4), performance.now()];
    const isMilestone = task !== last.task || quarter !== last.quarter;
    if (!isMilestone && !(process.stderr.isTTY && at - last.at >= REDRAW_MS)) return;
    last = { task, quarter, at };
    const line = `${task}: ${Math.floor(share * 100)}%`;
    if (process.stderr.isTTY && share < 1) showStatus(line);
    else tell(line);
  };
}
