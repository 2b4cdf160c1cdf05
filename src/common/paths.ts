import { fileURLToPath } from "node:url";

/** The path of a file that ships with Teddy, given from the package's root. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../../${relative}`, import.meta.url));
}
