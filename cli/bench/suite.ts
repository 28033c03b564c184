import type { ModelFixture } from "../../scenes/harness/fixture.js";

/** A model and its dance, with the name that rows give them. */
export interface Subject {
  readonly name: string;
  readonly fixture: ModelFixture;
}

export interface Run {
  /** The share of each schedule to run. Under 1, it is a trial whose figures mean little. */
  readonly effort: number;
  /** @param share From 0 to 1, if it is known. */
  readonly report: (task: string, share?: number) => void;
}
