// @inline-all
import { splat } from "../../math/floats";
import { Mat4 } from "../../math/Mat4";
import { Transform } from "../../math/Transform";
import { RigBodySim, RigSim } from "../RigSim";

/** Places a simulated body's bone in the skeleton's shown layer. It takes the body's pose in the root's frame. */
export function writeBone(rig: RigSim, body: RigBodySim, pose: Transform): void {
  if (!body.writesBone) return;
  const bone = pose * body.boneInBody;
  const skeleton = rig.skeleton;
  const position = body.keepsBonePosition
    ? skeleton.animated.matrices[body.bone].origin
    : bone.position * splat(1 / rig.scale);
  // A body that has left the finite numbers leaves its bone as animated.
  if (isFinitePose(bone)) skeleton.shown.matrices[body.bone].set(Mat4.compose(bone.rotation, position));
}

function isFinitePose(pose: Transform): bool {
  return (pose.position.xyz().abs() + pose.rotation.abs() < splat(Infinity)).bits() == 0b1111;
}
