import { Records } from "../base/Buffer";
import { splat, zero } from "../math/floats";
import { Mat3x4 } from "../math/Mat3x4";
import { dot } from "../math/vec3";
import { Vec3x4 } from "../math/Vec3x4";
import { innerRadius } from "./measure";
import { canBeA, collideConvex } from "./pairs/convex";
import { builder } from "./pairs/ManifoldBuilder";
import { collideMesh } from "./pairs/mesh";
import { Patch } from "./Patch";
import { Shape, Solid } from "./Solid";

/**
 * The collision test. It replaces `patches` with the places where two solids are within `maxSeparation` of each other.
 * Only a mesh gives more than one.
 */
export function collide(a: Solid, b: Solid, maxSeparation: f32, patches: Records<Patch>): void {
  patches.clear();
  const isInOrder = canBeA(a, b);
  const first = select(a, b, isInOrder);
  const second = select(b, a, isInOrder);
  if (!second.isConvex) return;
  builder.frameB = second.frame.seenFrom(first.frame);
  builder.maxSeparation = maxSeparation;
  if (first.shape == Shape.Mesh) {
    builder.scaleTo(innerRadius(second));
    collideMesh(first.geometry!.mesh, second, patches);
  } else {
    builder.scaleTo(min(innerRadius(first), innerRadius(second)));
    collideConvex(first, second);
    if (!builder.points.count) return;
    if (builder.points.count > 4) builder.reduce();
    builder.write(patches.append());
  }

  const frame = first.frame;
  for (let i = patches.length - 1; i >= 0; i--) {
    const patch = patches[i];
    patch.normal = frame.direction(patch.normal).xyz() * splat(select<f32>(1, -1, isInOrder));
    patch.points = Mat3x4.repeat(frame) * patch.points + Vec3x4.repeat(frame.origin);
    if (!isValid(patch)) patches.swapRemove(i);
  }
}

/**
 * Whether a patch is finite and its normal has a direction. Solids of absurd size or place can give one that is not.
 */
function isValid(patch: Patch): bool {
  const squared = dot(patch.normal, patch.normal);
  const sum = patch.points.x + patch.points.y + patch.points.z + patch.distances + squared;
  const used = (1 << patch.count) - 1;
  return (((sum - sum).equals(zero()) & (squared > splat(0.5))).bits() & used) == used;
}
