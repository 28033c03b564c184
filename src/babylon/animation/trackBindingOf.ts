import type { MmdRuntimeModelAnimation } from "babylon-mmd/esm/Runtime/Animation/mmdRuntimeModelAnimation.pure.js";
import type { IMmdModel } from "babylon-mmd/esm/Runtime/IMmdModel.js";
import type { IMmdRuntimeLinkedBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import type { TrackBinding } from "../../core/animation/Keyframes.js";
import { NO_BONE } from "../../core/skeleton/SkeletonDef.js";

/** Says in the core's terms what babylon-mmd has bound a motion's tracks to. */
export function trackBindingOf(binding: MmdRuntimeModelAnimation, model: IMmdModel): TrackBinding {
  const indices = new Map<IMmdRuntimeLinkedBone | null, number>(
    model.runtimeBones.map(({ linkedBone }, i) => [linkedBone, i]),
  );
  return {
    bones: [...binding.boneBindIndexMap, ...binding.movableBoneBindIndexMap].map(
      (bone) => indices.get(bone) ?? NO_BONE,
    ),
    bodies: binding.boneToBodyBindIndexMap,
    morphs: binding.morphBindIndexMap,
    ikSwitches: binding.ikSolverBindIndexMap,
  };
}
