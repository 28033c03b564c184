import { messageOf } from "../../src/support/text.js";

/** What the user is told once files are open or a setting has changed. Each entry is a line. */
export class Report {
  /** What is wrong. */
  readonly warnings: string[] = [];
  /** What is in order, but might surprise. */
  readonly notes: string[] = [];

  get text(): string {
    return [...this.warnings, ...this.notes].join("\n");
  }

  /** The result of a task on one file. Its failure becomes a warning, so that the other files still open. */
  async attempt<Result>(task: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await task();
    } catch (error) {
      this.warnings.push(messageOf(error));
      return undefined;
    }
  }
}

export function listNames(names: readonly string[]): string {
  return [...new Set(names)].map((name) => `“${name}”`).join(", ");
}
