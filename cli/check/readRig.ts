// A rig as its file has it, side by side with what the runtime's own rules make of it.
import type { ILogger } from "babylon-mmd/esm/Loader/Parser/ILogger.js";
import type { PmxObject } from "babylon-mmd/esm/Loader/Parser/pmxObject.js";
import { describeRig, isUsable } from "../../src/mmd/describeRig.js";
import { describeJointMotion } from "../../src/mmd/jointTypes.js";
import type { RigBodyDef } from "../../src/core/rig/RigDef.js";
import type { JointMotion } from "../../src/core/rig/RigTable.js";
import { restPoseOf } from "../../src/babylon/model/skinning.js";
import { describeSkeleton } from "../../src/mmd/describeSkeleton.js";
import { Hierarchy } from "../../src/core/skeleton/Hierarchy.js";
import type { BoneDef } from "../../src/core/skeleton/SkeletonDef.js";
import type { RunningModel } from "../startModel.js";

export interface ReadBone {
  readonly name: string;
  readonly def: BoneDef;
  /** The simulated bodies that place the bone. */
  readonly movers: readonly ReadBody[];
  readonly hasSimulatedAncestor: boolean;
}

export interface ReadBody {
  readonly name: string;
  readonly file: PmxObject.RigidBody;
  readonly def: RigBodyDef;
}

export interface ReadJoint {
  readonly name: string;
  readonly file: PmxObject.Joint;
  /** What the file's fields mean for a joint of its type. */
  readonly motion: JointMotion;
  readonly a: ReadBody;
  readonly b: ReadBody;
}

export interface ReadRig {
  readonly bones: readonly ReadBone[];
  readonly bodies: readonly ReadBody[];
  /** The joints that are solved. */
  readonly joints: readonly ReadJoint[];
  /** The joints that are left out without a warning. */
  readonly idleJoints: readonly PmxObject.Joint[];
  readonly warnings: readonly string[];
}

export function readRig({ metadata, model }: RunningModel): ReadRig {
  const skeleton = listen((log) => describeSkeleton(metadata, restPoseOf(model.skeleton), log));
  const rig = listen((log) => describeRig(metadata, 1, true, log));
  const bodies = metadata.rigidBodies.map((file, i) => ({ name: file.name, file, def: rig.result.bodies[i] }));

  const hierarchy = new Hierarchy(skeleton.result.bones);
  const movers = metadata.bones.map((_, bone) => bodies.filter(({ def }) => !def.isAnchor && def.bone === bone));
  const bones = skeleton.result.bones.map((def, bone) => ({
    name: metadata.bones[bone].name,
    def,
    movers: movers[bone],
    hasSimulatedAncestor: hierarchy.lineage(def.parent).some((ancestor) => movers[ancestor].length > 0),
  }));

  const joints = [];
  const idleJoints = [];
  for (const file of metadata.joints) {
    const { result: isSolved, remarks } = listen((log) => isUsable(file, metadata.rigidBodies, log));
    if (isSolved)
      joints.push({
        name: file.name,
        file,
        motion: describeJointMotion(file, 1),
        a: bodies[file.rigidbodyIndexA],
        b: bodies[file.rigidbodyIndexB],
      });
    else if (remarks.length === 0) idleJoints.push(file);
  }
  return { bones, bodies, joints, idleJoints, warnings: [...skeleton.remarks, ...rig.remarks] };
}

function listen<Result>(work: (log: ILogger) => Result): { result: Result; remarks: string[] } {
  const remarks: string[] = [];
  const note = (remark: string): void => void remarks.push(remark);
  return { result: work({ log: note, warn: note, error: note }), remarks };
}
