import type { Threading } from "yuremono";
import type { Item } from "../files/findItems.js";
import type { RunnerName } from "../runtimes/Runner.js";

/** What the user has chosen: the files, the number of dancers, the runtime and yuremono's threading mode. */
export interface ShowSettings {
  readonly model: Item;
  readonly motion: Item;
  readonly face?: Item;
  readonly camera?: Item;
  readonly music?: Item;
  readonly dancers: number;
  readonly runner: RunnerName;
  readonly threading: Threading | "auto";
}
