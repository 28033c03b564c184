import type { Item } from "../files/findItems.js";
import type { RunnerName } from "../runtimes/Runner.js";

/** All that is asked of a show. */
export interface Programme {
  readonly model: Item;
  readonly motion: Item;
  readonly face?: Item;
  readonly camera?: Item;
  readonly music?: Item;
  readonly dancers: number;
  readonly runner: RunnerName;
}
