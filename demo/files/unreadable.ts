import { messageOf } from "../../src/support/text.js";

/** The error for a file that a loader has refused. */
export function unreadable(file: File, kind: "model" | "motion" | "zip", cause: unknown): Error {
  // Babylon wraps a loader's error in one about a URL.
  const detail = messageOf((cause as { innerError?: unknown } | undefined)?.innerError ?? cause);
  return new Error(`“${file.name}” cannot be read as a ${kind}. Is it damaged or cut short? (${detail})`, { cause });
}
