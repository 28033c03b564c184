import { Bounds } from "../math/Bounds";
import { highest, splat, zero } from "../math/floats";
import { Mat3x4 } from "../math/Mat3x4";
import { Mat4 } from "../math/Mat4";
import { Vec3, lengthSquared } from "../math/vec3";
import { Vec3x4 } from "../math/Vec3x4";
import { Shape, Solid } from "./Solid";

/** The length (units) that stands for infinity in a plane's bounds. It stays finite when it is squared. */
const HUGE_LENGTH: f32 = 1e15;

/** Where `computeBounds` leaves its result, so that `boundsOf` stays small enough to inline. */
const computed = changetype<Bounds>(memory.data(offsetof<Bounds>(), 16));

/** The axis-aligned bounds of a solid in world space. */
export function boundsOf(solid: Solid): Bounds {
  return boundsAt(solid, solid.frame);
}

/** The bounds that a solid would have in another frame. The frame must be stored in memory, and not be a temporary. */
export function boundsAt(solid: Solid, frame: Mat4): Bounds {
  computeBounds(solid, changetype<usize>(frame));
  return Bounds.of(computed.lower, computed.upper);
}

function computeBounds(solid: Solid, frameAddress: usize): void {
  const frame = changetype<Mat4>(frameAddress);
  let lower: Vec3;
  let upper: Vec3;
  if (solid.shape == Shape.Hull) {
    const quads = solid.geometry!.hull.vertexQuads;
    const axes = Mat3x4.repeat(frame);
    const minima = Vec3x4.repeat(splat(Infinity));
    const maxima = Vec3x4.repeat(splat(-Infinity));
    for (let i = 0; i < quads.length; i++) {
      const turned = axes * quads[i];
      minima.set(minima.min(turned));
      maxima.set(maxima.max(turned));
    }
    lower = -highestOfEach(-minima);
    upper = highestOfEach(maxima);
  } else if (solid.shape == Shape.Mesh) {
    const bounds = solid.geometry!.bounds;
    const center = frame.direction(bounds.center());
    const half = frame.extents(bounds.upper - bounds.center());
    lower = center - half;
    upper = center + half;
  } else if (solid.shape == Shape.Plane) {
    // A quarter turn leaves this much on the other axes, through rounding.
    const isAlong = frame.y.yzx().abs() + frame.y.zxy().abs() < splat(3e-7);
    computed.lower = (isAlong & (frame.y < zero())).choose(frame.origin, splat(-HUGE_LENGTH));
    computed.upper = (isAlong & (frame.y > zero())).choose(frame.origin, splat(HUGE_LENGTH));
    return;
  } else {
    upper = solid.shape == Shape.Box ? frame.extents(solid.halfExtents) : frame.extents(solid.size) + solid.size.wwww();
    lower = -upper;
  }
  computed.lower = frame.origin + lower;
  computed.upper = frame.origin + upper;
}

function highestOfEach(v: Vec3x4): Vec3 {
  const lanes = Vec3x4.gather(v.x, v.y, v.z, v.z);
  return lanes.largest().max(f32x4(v.x.w(), v.y.w(), v.z.w(), 0));
}

/** The radius of a ball about the frame's origin that holds the solid. */
export function outerRadius(solid: Solid): f32 {
  if (solid.shape == Shape.Box) return sqrt(lengthSquared(solid.halfExtents));
  if (solid.isRound) return solid.size.y() + solid.size.w();
  return solid.shape == Shape.Plane ? Infinity : solid.geometry!.outerRadius;
}

/** The radius of a ball about the solid's centre that lies inside it. */
export function innerRadius(solid: Solid): f32 {
  if (solid.isRound) return solid.size.w();
  if (solid.shape == Shape.Box) return -highest(-solid.halfExtents.withW(splat(Infinity))).x();
  if (solid.shape == Shape.Hull) return solid.geometry!.hull.innerRadius;
  return solid.shape == Shape.Plane ? Infinity : 0;
}

/** The centre of a convex solid's volume, in its own frame. */
export function centerOf(solid: Solid): Vec3 {
  return solid.shape == Shape.Hull ? solid.geometry!.hull.center : zero();
}
