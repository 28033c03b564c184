// three.js's axes are MMD's mirrored along Z. Each function converts in either direction.
import type { Vec3 } from "../../support/tuples.js";

type Range = readonly [lower: Vec3, upper: Vec3];

export function mirrorPoint([x, y, z]: Vec3): Vec3 {
  return [x, y, -z];
}

export function mirrorAngles([x, y, z]: Vec3): Vec3 {
  return [-x, -y, z];
}

/** Where a sign changes, so do the two ends. A range whose ends are the wrong way round, and so free, stays so. */
export function mirrorPointRange(lower: Vec3, upper: Vec3): Range {
  return [
    [lower[0], lower[1], -upper[2]],
    [upper[0], upper[1], -lower[2]],
  ];
}

export function mirrorAngleRange(lower: Vec3, upper: Vec3): Range {
  return [
    [-upper[0], -upper[1], lower[2]],
    [-lower[0], -lower[1], upper[2]],
  ];
}

/** Mirrors the limits of an IK link. */
export function mirrorLimitation(lower: Vec3, upper: Vec3): { minimumAngle: Vec3; maximumAngle: Vec3 } {
  const [minimumAngle, maximumAngle] = mirrorAngleRange(lower, upper);
  return { minimumAngle, maximumAngle };
}
