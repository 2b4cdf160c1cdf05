/** A problem that the person at the keyboard can fix. Its message is one line: the cause, then the fix. */
export class UserError extends Error {
  override readonly name = "UserError";
}

const SYSTEM_CAUSES: Readonly<Record<string, string>> = {
  EACCES: "permission is denied",
  EDQUOT: "the disk quota is used up",
  EEXIST: "a file stands where a folder is needed",
  EFBIG: "the file is too large for this disk",
  EIO: "the disk reported an error",
  EISDIR: "it is a folder, not a file",
  ENOENT: "there is no such file or folder",
  ENOSPC: "the disk is full",
  ENOTDIR: "part of the path is not a folder",
  EPERM: "permission is denied",
  EROFS: "the disk is read-only",
};

/** The `ENOENT`-style code of an error from the operating system. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Anything thrown, as one line in plain words. */
export function describeError(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return SYSTEM_CAUSES[systemCode(error) ?? ""] ?? message.trim().split("\n", 1).join("");
}

/** Runs `work`, and words its failure as "Cannot <doing>: <cause>." */
export async function attempt<T>(doing: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`Cannot ${doing}: ${describeError(error).replace(/\.$/, "")}.`, { cause: error });
  }
}
