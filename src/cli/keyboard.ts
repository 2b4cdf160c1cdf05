const [CTRL_C, CTRL_D] = ["\u0003", "\u0004"];

export interface KeyHandlers {
  onPress(): void;
  onQuit(): void;
  /** Standard input has ended, so there will be no more presses. */
  onEnd(): void;
}

/** The desktop's stand-in for the button: Space or Enter, or a line from a pipe. Returns a function that lets go. */
export function watchKeyboard({ onPress, onQuit, onEnd }: KeyHandlers): () => void {
  const { stdin } = process;
  if (stdin.isTTY) stdin.setRawMode(true);
  stdin.setEncoding("utf8").on("end", onEnd);
  stdin.on("data", (keys: string) => {
    if (keys.includes(CTRL_C) || keys.includes(CTRL_D)) onQuit();
    else if (/[ \r\n]/.test(keys)) onPress();
  });
  return () => {
    if (stdin.isTTY) stdin.setRawMode(false);
    stdin.destroy();
  };
}
