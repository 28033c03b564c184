import type { MorphEffectsDef } from "../morphs/MorphEffects.js";
import type { PhysicsDef } from "../rig/ModelPhysics.js";
import type { SkeletonDef } from "../skeleton/SkeletonDef.js";

/** A model as plain data: all that the core knows of its file. */
export interface ModelDef {
  readonly name: string;
  readonly skeleton: SkeletonDef;
  /** One name for each morph. Several morphs may have the same. */
  readonly morphNames: readonly string[];
  /** Undefined for a model without flip or impulse morphs. */
  readonly morphEffects?: MorphEffectsDef;
  /** The length of `ikSolverStates`: the file's IK chains, counting those that the skeleton had to leave out. */
  readonly ikSwitchCount: number;
  /** The bones that carry a dynamic body, whether or not the model has physics. */
  readonly simulatedBones: ReadonlySet<number>;
  /** The model's rig, or undefined for a model without physics. */
  readonly physics: PhysicsDef | undefined;
}
