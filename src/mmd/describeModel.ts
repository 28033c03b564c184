import type { ModelDef } from "../core/frame/ModelDef.js";
import { type PhysicsDef, type WorldChoice, checkWorldChoice } from "../core/rig/ModelPhysics.js";
import type { Remarks } from "../support/Log.js";
import { describeMorphEffects } from "./describeMorphs.js";
import { bonesOfBodies, describeRig, isSimulated } from "./describeRig.js";
import { type RestPose, describeSkeleton } from "./describeSkeleton.js";
import type { PmxModel } from "./PmxModel.js";
import { checkRigSize } from "./rigLimits.js";

/** How a model's physics is built. */
export interface PhysicsOptions extends WorldChoice {
  /** Solves joints as Bullet did before it measured their frames from between the two bodies. */
  readonly disableOffsetForConstraintFrame?: boolean;
}

/** Checks the options and the rig's size at once. The rig itself is described as it enters each world. */
export function describePhysics(pmx: PmxModel, options: PhysicsOptions, log: Remarks): PhysicsDef {
  checkWorldChoice(options);
  checkRigSize(pmx);
  return {
    worldId: options.worldId,
    kinematicSharedWorldIds: options.kinematicSharedWorldIds,
    bodyCount: pmx.rigidBodies.length,
    jointCount: pmx.joints.length,
    describe: (scale, profile) => describeRig(pmx, scale, !options.disableOffsetForConstraintFrame, log, profile),
  };
}

/** Turns a file's data into the definition of a model without physics. `describePhysics` gives the rest. */
export function describeModel(name: string, pmx: PmxModel, rest: RestPose, log: Remarks): Omit<ModelDef, "physics"> {
  return {
    name,
    skeleton: describeSkeleton(pmx, rest, log),
    morphNames: pmx.morphs.map((morph) => morph.name),
    morphEffects: describeMorphEffects(pmx),
    ikSwitchCount: pmx.bones.filter(({ ik }) => ik).length,
    simulatedBones: new Set(bonesOfBodies(pmx).filter((_, body) => isSimulated(pmx.rigidBodies[body]))),
  };
}
