import type { Vec2, Vec3 } from "../formats/index.js";
import { clamp, spline, TURN, type Path } from "../math/curves.js";
import { add, addScaled, cross, normalize, outward, scale, subtract } from "../math/vector.js";
import type { Shape } from "./Surface.js";

const TANGENT_STEP = 0.01;

/** An upright solid, as the point at an azimuth and a height. */
export type Solid = (azimuth: number, y: number) => Vec3;

/** A level ellipse. */
export type Section = readonly [y: number, halfWidth: number, halfDepth: number, centerZ: number];

/** A grid asks for the same ring once for each of its columns. */
function memoized<T>(compute: (key: number) => T): (key: number) => T {
  const known = new Map<number, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key)!;
  };
}

/** The smooth solid through sections listed from the bottom up. */
export function loft(sections: readonly Section[]): Solid {
  const [halfWidth, halfDepth, centerZ] = [spline(sections, 1), spline(sections, 2), spline(sections, 3)];
  return (azimuth, y) => {
    const [x, , z] = outward(azimuth);
    return [x * halfWidth(y), y, centerZ(y) + z * halfDepth(y)];
  };
}

/** The band of a solid between two heights. u starts at the front. */
export function band(solid: Solid, top: number, bottom: number): Shape {
  return (u, v) => solid(u * TURN, top + (bottom - top) * v);
}

export function ellipsoid(center: Vec3, radii: Vec3): Shape {
  return (u, v) => {
    const [x, , z] = outward(u * TURN);
    const ring = Math.sin(v * Math.PI);
    return add(center, [x * ring * radii[0], Math.cos(v * Math.PI) * radii[1], z * ring * radii[2]]);
  };
}

/**
 * An ellipse swept along a path. `radii` gives its half width and half thickness, the thickness lying towards
 * `facing`. That side is at u = 0.5.
 */
export function sweep(path: Path, radii: (t: number) => Vec2, facing: Vec3 | Path): Shape {
  const ringAt = memoized((v) => {
    const tangent = subtract(path(Math.min(1, v + TANGENT_STEP)), path(Math.max(0, v - TANGENT_STEP)));
    const across = normalize(cross(tangent, typeof facing === "function" ? facing(v) : facing));
    const out = normalize(cross(across, tangent));
    const [halfWidth, halfThickness] = radii(v);
    return { center: path(v), across: scale(across, halfWidth), out: scale(out, halfThickness) };
  });
  return (u, v) => {
    const { center, across, out } = ringAt(v);
    const angle = (u - 0.5) * TURN;
    return addScaled(addScaled(center, across, Math.sin(angle)), out, Math.cos(angle));
  };
}

/** Radii for `sweep` from rows of t and half width. */
export function tapering(table: readonly Vec2[], thicknessPerWidth: number = 1): (t: number) => Vec2 {
  const halfWidth = spline(table);
  return (t) => [halfWidth(t), halfWidth(t) * thicknessPerWidth];
}

/** Rises from 0 to 1 along a quarter circle, for rounding off an end. */
export function rounded(t: number): number {
  return Math.sqrt(1 - (1 - clamp(t, 0, 1)) ** 2);
}
