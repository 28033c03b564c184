// The six coordinates of a joint whose frames are A and B, and the directions in which each one grows.
//
//   linear    B's origin in A's frame. For a pin, whose three are all locked at zero, it is given in world axes.
//   angular   B's rotation in A's frame, as a twist about X and then a swing of that axis by φ about (0, dy, dz).
//             The coordinates are (twist, φ dy, φ dz), which are smooth everywhere short of a swing of 180°.
import { Memory } from "../../base/memory";
import { Mask, TINY, one, splat } from "../../math/floats";
import { Mat3x4 } from "../../math/Mat3x4";
import { Quatx4 } from "../../math/Quatx4";
import { atan2 } from "../../math/trig";
import { Vec3x4 } from "../../math/Vec3x4";

/** The lower bound on cos(φ / 2), which keeps the directions finite at a swing of 180°. */
const MIN_HALF_COSINE = <f32>0.05;

/** A vector that is shorter than this (units, or a sine) is too short to give a direction. */
const NO_LENGTH = <f32>1e-9;

/** Three coordinates of four joints, and their Jacobian. */
@value
export class JointCoordinates {
  values: Vec3x4;
  /** The Jacobian: each coordinate grows at the dot product of its column with the relative velocity. */
  directions: Mat3x4;
}

/** The linear coordinates, from the axes of frame A and the vector from A's origin to B's. */
export function linearCoordinates(axesA: Mat3x4, shift: Vec3x4, isRadial: Mask, isPinned: Mask): JointCoordinates {
  const result = Memory.temporary<JointCoordinates>();
  result.values = Vec3x4.choose(isPinned, shift, axesA.transposedTimes(shift));
  result.directions = Mat3x4.of(
    Vec3x4.choose(isPinned, Vec3x4.unit(0), axesA.x),
    Vec3x4.choose(isPinned, Vec3x4.unit(1), axesA.y),
    Vec3x4.choose(isPinned, Vec3x4.unit(2), axesA.z),
  );
  if (isRadial.any()) {
    const distance = shift.lengthSquared().sqrt();
    result.values.x = isRadial.choose(distance, result.values.x);
    const hasLength = isRadial & (distance > splat(NO_LENGTH));
    result.directions.x = Vec3x4.choose(hasLength, shift * (one() / distance), result.directions.x);
  }
  return result;
}

/** The angular coordinates by swing-twist decomposition, from the axes of frame A and B's rotation in that frame. */
export function angularCoordinates(axesA: Mat3x4, rotation: Quatx4, isCone: Mask): JointCoordinates {
  const q = rotation.vector * one().timesSign(rotation.w);
  const w = rotation.w.abs();
  const halfCosine = (q.x * q.x + w * w).sqrt();
  const halfSine = (q.y * q.y + q.z * q.z).sqrt();
  const hasSwing = halfSine * halfCosine > splat(NO_LENGTH);
  const perSwing = one() / (halfSine * halfCosine + splat(TINY));
  const dy = hasSwing.choose((q.y * w - q.z * q.x) * perSwing, one());
  const dz = ((q.z * w + q.y * q.x) * perSwing) & hasSwing;
  const swing = splat(2) * atan2(halfSine, halfCosine);

  // The swing turns about `about`, and carries X towards −`across`.
  const about = axesA.y * dy + axesA.z * dz;
  const across = axesA.z * dy - axesA.y * dz;
  const tangent = halfSine / halfCosine.max(splat(MIN_HALF_COSINE));
  const sine = splat(2) * halfSine * halfCosine.max(splat(MIN_HALF_COSINE));
  const sideways =
    across * hasSwing.choose((swing * (one() - splat(2) * halfSine * halfSine)) / sine, one()) + axesA.x * swing;

  const result = Memory.temporary<JointCoordinates>();
  result.values = Vec3x4.of(splat(2) * atan2(q.x, w), isCone.choose(swing, swing * dy), swing * dz);
  result.directions.x = axesA.x - across * tangent;
  result.directions.y = Vec3x4.choose(isCone, about, about * dy - sideways * dz);
  result.directions.z = about * dz + sideways * dy;
  return result;
}
