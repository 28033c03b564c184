import { multiply } from "../../src/support/algebra.js";
import type { Vec3, Vec4 } from "../formats/index.js";
import { cross, dot, normalize, outward, scale, UP, X_AXIS } from "./vector.js";

export { multiply, rotate } from "../../src/support/algebra.js";

export function aboutAxis(unitAxis: Vec3, angle: number): Vec4 {
  return [...scale(unitAxis, Math.sin(angle / 2)), Math.cos(angle / 2)];
}

/** Ry Rx Rz, the order of MMD's files. */
export function fromEuler([x, y, z]: Vec3): Vec4 {
  return multiply(aboutAxis(UP, y), multiply(aboutAxis(X_AXIS, x), aboutAxis([0, 0, 1], z)));
}

/** The shortest turn from one unit vector to another. */
export function between(from: Vec3, to: Vec3): Vec4 {
  const axis = cross(from, to);
  return aboutAxis(normalize(axis), Math.atan2(Math.hypot(...axis), dot(from, to)));
}

/** The Euler angles that turn +Y to `up` and leave -Z as near to `outward(azimuth)` as that allows. */
export function eulerAlong(up: Vec3, azimuth: number = 0): Vec3 {
  const unit = normalize(up);
  const sideways = dot(unit, outward(azimuth + Math.PI / 2));
  return [Math.atan2(-dot(unit, outward(azimuth)), unit[1]), -azimuth, -Math.asin(sideways)];
}
