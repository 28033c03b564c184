import type { ArchivePointer } from "../../wasm/exports.generated.js";
import type { SavedGarment } from "../snapshot/saved.js";

/** Something that lives in a rig's world and follows its model, such as a garment. A frame calls these in order. */
export interface Attachment {
  /** The solver's reports name it by this. */
  readonly tag: number;
  /** Reads the model's final pose. Every frame calls it; one that the solver has no time for calls only `show` after. */
  pose(): void;
  /** Queues what must come before this frame's steps. */
  sample(): void;
  /** Within a step that starts this far between the last frame and this one. */
  move(fraction: number): void;
  /** After the steps, if the rig's bodies were put back at their animated poses. */
  reset(): void;
  /** Between frames, if the world was built anew and the rig goes on from the front buffer. */
  resume(): void;
  /** Draws from the front buffer, once the solver is at work. */
  show(now: number, timeStep: number): void;
  dispose(): void;

  save(): SavedGarment;
  /** Leaves the world, and returns the function that comes back as saved, once the rig has. */
  lift(): (saved: SavedGarment) => void;
  /** Saves or loads what the main thread's kernel knows of it. */
  serialize(archive: ArchivePointer): void;
}
