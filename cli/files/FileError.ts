import { getSystemErrorMap } from "node:util";
import { messageOf, quote } from "../../src/support/text.js";

/** One line that names a file and what is wrong with it. */
export class FileError extends Error {
  /** @param problem Goes on from the file's name, as in "is empty". */
  constructor(path: string, problem: string, cause?: unknown) {
    super(`${quote(path)} ${problem}.`, { cause });
  }
}

/** The system's words for an error, without the raw path that Node adds. */
export function systemReason(error: unknown): string {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
}
