import { messageOf } from "../../src/support/text.js";

/** What is wrong with one file. The others that were opened with it may still play. */
export class FileError extends Error {
  readonly file: Pick<File, "name">;

  /** @param trouble The rest of a sentence that starts with the file's name. */
  constructor(file: Pick<File, "name">, trouble: string, cause?: unknown) {
    super(`“${file.name}” ${trouble}`, { cause });
    this.file = file;
  }
}

/** The error for a file that a loader has refused. */
export function unreadable(
  file: Pick<File, "name">,
  kind: "model" | "motion" | "pose" | "zip",
  cause?: unknown,
): FileError {
  // Babylon wraps a loader's error in one about a URL.
  const inner = (cause as { innerError?: unknown } | undefined)?.innerError ?? cause;
  const detail = inner === undefined ? "" : ` (${messageOf(inner)})`;
  return new FileError(file, `cannot be read as a ${kind}. Is it damaged or cut short?${detail}`, cause);
}
