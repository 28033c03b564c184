import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The path that an environment variable holds, or else the first of these programs on PATH. Undefined if none is. */
export function findProgram(variable: string, names: readonly string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return process.env[variable] || folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
}
