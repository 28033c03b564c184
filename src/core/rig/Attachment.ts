import type { SimulatedCloth } from "../../solver/SimulatedCloth.js";
import type { ClothState, DurableState } from "../../solver/snapshot/DurableState.js";
import type { Parts } from "../../solver/snapshot/parts.js";
import type { Transform } from "../../support/tuples.js";
import type { ArchivePointer } from "../../wasm/exports.generated.js";

/** What a rig knows of an attachment's durable part. The attachment adds and checks the rest. */
export interface SavedAttachment {
  readonly fingerprint: number;
}

/** What a rig knows of an attachment's exact part: the id of its cloth. */
export interface ExactAttachment {
  readonly cloth: number;
}

/** How a snapshot of format 1 has a garment, with the fingerprint that such a snapshot holds for it. */
export interface Format1Layout extends SavedAttachment {
  /** The mesh and the vertex of each particle. */
  readonly meshes: Int32Array;
  readonly vertices: Int32Array;
  readonly obstacleCount: number;
  readonly anchorBone: number;
}

/** Something that lives in a rig's world and follows its model, such as a garment. A frame calls these in order. */
export interface Attachment {
  /** The solver's reports name it by this. */
  readonly tag: number;
  /** Reads the model's final pose. Every frame calls it; one that takes no time, or gets none, calls only `show` after. */
  pose(isInstant: boolean): void;
  /** Queues what must come before this frame's steps. */
  sample(): void;
  /** Within a step that starts this far between the last frame and this one. */
  move(fraction: number): void;
  /** Whether it has a reset to make, or the result of one to draw. */
  readonly isSettling: boolean;
  /** Whether a leap has put the bone that it hangs from elsewhere, in a frame of this length (s). */
  isDisplaced(elapsed: number): boolean;
  /** Has it start afresh once the rig has settled. Until then its last picture is carried along. */
  requestReset(): void;
  /** Puts it on the skin, if a reset is due. Returns its cloth if that ends the wait, and is to be pre-rolled. */
  makeReset(isInstant: boolean): SimulatedCloth | undefined;
  /** Notes that its picture is of results that came too early for the frame. */
  outdatePicture(): void;
  /** Forgets its picture, and so owes none of the results that are in. */
  dropPicture(): void;
  /** Between frames, if the world was built anew and the rig goes on from the front buffer. */
  resume(): void;
  /** Draws, once the solver is at work: from the front buffer, or in a frame of no length as it last did. */
  show(now: number, timeStep: number, isInstant: boolean): void;
  dispose(): void;

  /** All that the app has set, as values to compare one by one. */
  readonly settings: readonly unknown[];
  /** Tells a snapshot which attachment this is, in every version. */
  readonly fingerprint: number;
  /** Tells whether an exact part fits the way in which this version has built the attachment. */
  readonly layout: number;
  save(): Parts<(state: DurableState) => SavedAttachment, ExactAttachment>;
  checkSaved(name: string, saved: SavedAttachment): SavedAttachment;
  checkExact(name: string, exact: ExactAttachment): ExactAttachment;
  layOutAsFormat1(): Format1Layout;
  /** Leaves the world, and returns the function that comes back as saved, once the rig has. */
  lift(): (saved: SavedAttachment, exact: ExactAttachment | undefined) => void;
  /** Goes on from a durable part alone, given the bodies' poses by id. Returns the state that the solver needs. */
  resumeSaved(saved: SavedAttachment, poses: ReadonlyMap<number, Transform>): ClothState;
  /** Saves or loads what the main thread's kernel knows of it. */
  serialize(archive: ArchivePointer): void;
}
