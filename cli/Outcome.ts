import { quote } from "../src/support/text.js";

export const ExitCode = { done: 0, failed: 1, misuse: 2, incomplete: 3 } as const;

/** What a command has to say, for a program and for a person. */
export interface Outcome<Data = unknown> {
  readonly data: Data;
  readonly text: string;
  readonly exitCode: number;
}

/** JSON with every control code escaped, since names from a file could use those on a terminal. */
export function toJson(data: unknown): string {
  return JSON.stringify(data, null, 2).replace(/[\u007f-\u009f\p{Bidi_Control}]/gu, (code) => quote(code).slice(1, -1));
}

/** How many names a line of text shows. JSON holds them all. */
const NAMES_SHOWN = 4;

export function listNames(names: readonly string[]): string {
  const shown = names.slice(0, NAMES_SHOWN).map(quote).join(", ");
  return names.length > NAMES_SHOWN ? `${shown} and ${names.length - NAMES_SHOWN} more` : shown;
}

export function section(heading: string, lines: readonly string[]): string {
  return [heading, ...(lines.length > 0 ? lines : ["None"]).map((line) => `  ${line}`)].join("\n");
}
