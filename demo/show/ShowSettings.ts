import type { PhysicsProfile, Threading } from "yuremono";
import type { Item } from "../files/findItems.js";
import type { RunnerName } from "../runtimes/Runner.js";

/** What the user has chosen: the files, the number of dancers, the runtime, and yuremono's threading mode and profile. */
export interface ShowSettings {
  readonly model: Item;
  readonly motion: Item;
  readonly face?: Item;
  readonly camera?: Item;
  readonly music?: Item;
  readonly dancers: number;
  readonly runner: RunnerName;
  readonly threading: Threading | "auto";
  readonly profile: PhysicsProfile | "both";
}

/** Whether two dancers show the two profiles side by side, in place of the chosen number. */
export function isPaired({ profile, runner }: ShowSettings): boolean {
  return profile === "both" && runner === "yuremono";
}
