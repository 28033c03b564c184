// A bone with an outside parent hangs from a matrix that lies past the bones' own in each layer, and that scripts set.
// To all other code, that matrix's index is a parent like any other.
import { Mat4 } from "../math/Mat4";
import { rotate } from "../math/quat";
import { vec3, vec4 } from "../math/vec3";
import { markStale } from "./frame";
import { Skeleton } from "./Skeleton";

/** Makes room for this many outside parents. The layers' matrices may move in memory. */
export function reserveOutsideParents(skeleton: Skeleton, count: i32): void {
  skeleton.animated.matrices.resize(skeleton.bones.length + count);
  skeleton.shown.matrices.resize(skeleton.bones.length + count);
}

export function setParent(skeleton: Skeleton, bone: i32, parent: i32): void {
  skeleton.bones[bone].parent = parent;
  markStale(skeleton, bone);
}

/** Puts a bone's outside parent at a pose in model space. The bone at rest lies right on it, whatever its rest offset. */
export function placeOutsideParent(
  skeleton: Skeleton,
  index: i32,
  x: f32,
  y: f32,
  z: f32,
  qx: f32,
  qy: f32,
  qz: f32,
  qw: f32,
): void {
  const bone = skeleton.bones[index];
  const rotation = vec4(qx, qy, qz, qw);
  const matrix = skeleton.animated.matrices[bone.parent];
  matrix.set(Mat4.compose(rotation, vec3(x, y, z) - rotate(rotation, bone.restOffset)));
  skeleton.shown.matrices[bone.parent].set(matrix);
  markStale(skeleton, index);
}
