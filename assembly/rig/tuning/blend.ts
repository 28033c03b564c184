// A part's weight. Each bone is blended with its animated pose in the frame of the bone that it hangs from, so a chain
// keeps its lengths. Only the picture changes: the solver goes on as it would.
import { splat } from "../../math/floats";
import { Mat4 } from "../../math/Mat4";
import { Quat, dotQuat, normalizeQuat, slerp } from "../../math/quat";
import { Transform } from "../../math/Transform";
import { lerp } from "../../math/vec3";
import { TuningSim } from "./TuningSim";

/** The cosine of half the widest turn that is blended in proportion, which is 135°. */
const WIDEST_BLEND = <f32>0.383;
/** Above this weight, a wider turn goes over to the simulated pose. It is no round number, so that none sits on the edge. */
const HIGH_WEIGHT = <f32>0.72;

/** Blends the simulated bones in the skeleton's shown layer, where the rig has just placed them. */
export function blendBones(tuning: TuningSim): void {
  const rig = tuning.rig;
  for (let i = 0; i < tuning.writers.length; i++) {
    const tuned = tuning.writers[i];
    const parent = tuned.parent;
    const body = rig.bodies[tuned.index];
    const shown = rig.skeleton.shown.matrices[body.bone];
    tuned.blended = tuned.simulated = poseOf(shown);
    tuned.isBlended = tuned.weight < 1 || (parent != null && parent.isBlended);
    if (!tuned.isBlended) continue;
    const animated = poseOf(rig.skeleton.animated.matrices[body.bone]);
    const simulated = Transform.of(tuned.simulated.position, tuned.simulated.rotation);
    if (parent) {
      animated.set(poseOf(rig.skeleton.animated.matrices[rig.bodies[parent.index].bone]).inverse() * animated);
      simulated.set(parent.simulated.inverse() * simulated);
    }
    tuned.blended.position = lerp(animated.position, simulated.position, splat(tuned.weight));
    tuned.blended.rotation = blendRotation(animated.rotation, simulated.rotation, tuned.weight);
    if (parent) tuned.blended = parent.blended * tuned.blended;
    if (body.keepsBonePosition) tuned.blended.position = tuned.simulated.position;
    shown.set(Mat4.compose(tuned.blended.rotation, tuned.blended.position));
  }
}

/** Whether the last `blendBones` moved the bone that this body places. */
export function isBoneBlended(tuning: TuningSim, body: i32): bool {
  return tuning.bodies[body].isBlended;
}

/**
 * At half a turn the short way round changes sides, and a blend would jump. So past `WIDEST_BLEND` the blend moves over
 * to one of its ends, which is the same from both sides.
 */
function blendRotation(animated: Quat, simulated: Quat, weight: f32): Quat {
  const nearness = max<f32>(0, 1 - abs(dotQuat(animated, simulated).x()) / WIDEST_BLEND);
  const end = <f32>(weight > HIGH_WEIGHT ? 1 : 0);
  return normalizeQuat(slerp(animated, simulated, weight + (end - weight) * nearness));
}

function poseOf(matrix: Mat4): Transform {
  return Transform.of(matrix.origin, matrix.rotation());
}
