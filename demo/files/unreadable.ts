/** The error for a file that a loader has refused. */
export function unreadable(file: File, kind: "model" | "motion", cause: unknown): Error {
  // Babylon wraps a loader's error in one about a URL.
  const inner = (cause as { innerError?: unknown } | undefined)?.innerError ?? cause;
  const detail = inner instanceof Error ? inner.message : String(inner);
  return new Error(`“${file.name}” cannot be read as a ${kind}. Is it damaged or cut short? (${detail})`, { cause });
}
