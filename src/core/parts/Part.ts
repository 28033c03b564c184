import type { PartChangeOptions } from "./ModelPart.js";
import type { PartKind } from "./PartKind.js";
import type { PartSettings } from "../rig/tuning/settings.js";
import type { AnyRenderer } from "../../rigid/renderers.js";
import type { RigBody } from "../../rigid/RigBody.js";

/** Some of a model's bones and bodies that make one thing, such as its hair or its skirt. */
export interface Part<Bone = AnyRenderer["bone"]> {
  /** What the part is. One from `createPart` is `custom`. */
  readonly kind: PartKind | "custom";
  /** Some of the model's `runtimeBones`, in their order. */
  readonly bones: readonly Bone[];
  /** Some of the model's `bodies`, in their order. A part that was found has only simulated ones; one with `sway` has its own. */
  readonly bodies: readonly RigBody[];
  /** What was last set, without regard to fades. A setting is undefined where overlapping parts have left it mixed. */
  readonly settings: PartSettings;
  /** Changes the settings that are given, for each of the part's simulated bodies. */
  set(settings: PartSettings, options?: PartChangeOptions): void;
  /** Removes the bodies that `sway` has made. For any other part it does nothing. */
  dispose(): void;
}

/** What an app makes a part of. Each bone or body is given as itself or by its name. */
export interface PartOptions<Bone = AnyRenderer["bone"]> {
  /** Each brings the bones below it, and the simulated bodies on all of them. */
  readonly bones?: readonly (Bone | string)[];
  /** Each brings its own bone. */
  readonly bodies?: readonly (RigBody | string)[];
  /** Gives `bones`, which physics must not move yet, bodies and joints that swing as a strand of hair does. */
  readonly sway?: boolean;
}
