// Particles against a moving shape, in the shape's frame. A particle is stopped by the tangent plane nearest to where
// it came from, so that no speed takes it through to the far side. The plane is found by conservative advancement.
import { Memory } from "../../base/memory";
import { Floats, Mask, TINY, one, splat, zero } from "../../math/floats";
import { Mat3x4 } from "../../math/Mat3x4";
import { Mat4 } from "../../math/Mat4";
import { Transform } from "../../math/Transform";
import { Vec3, Vec4 } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";
import { ParticleBlock } from "../../math/Particles";

/** Conservative advancement ends within this share of the radius from the surface, or after `MAX_ADVANCES` tries. */
const NEAR_ENOUGH = <f32>0.05;
const MAX_ADVANCES = 3;

/** The point of a core box nearest to each of four points. */
@value
class ClosestOnCore {
  normal: Vec3x4;
  /** The distance from the core. It is negative inside the core. */
  distance: Floats;

  find(point: Vec3x4, core: Vec3x4): void {
    const outside = point - point.clampedTo(core);
    const length = outside.lengthSquared().sqrt();
    this.normal = outside * (one() / length);
    this.distance = length;
    const isInside = length <= splat(1e-9);
    if (!isInside.any()) return;

    const beyond = point.abs() - core;
    const depth = beyond.largest();
    const isX = beyond.x.equals(depth);
    const isY = beyond.y.equals(depth).unless(isX);
    const face = Vec3x4.of(
      one().timesSign(point.x) & isX,
      one().timesSign(point.y) & isY,
      one()
        .timesSign(point.z)
        .unless(isX | isY),
    );
    this.normal = Vec3x4.choose(isInside, face, this.normal);
    this.distance = isInside.choose(depth, length);
  }
}

/** A moving box, capsule or sphere that particles are kept out of. */
@unmanaged
export class Obstacle {
  /** The obstacle's pose when the step began. */
  start: Transform;
  /** The obstacle's frame at the start and at the end of the substep. */
  private before: Mat4;
  private after: Mat4;
  /** The core's half extents, with the radius in the fourth lane. */
  size: Vec4;
  /** The corners of the bounds on the obstacle's sweep in this substep. */
  lower: Vec3;
  upper: Vec3;
  /** The id of the body that the obstacle follows. */
  body: i32;

  /** Puts the obstacle at the pose from which its next sweep starts. */
  placeAt(pose: Transform): void {
    this.after = Mat4.compose(pose.rotation, pose.position);
  }

  /** Moves the obstacle through one substep, from its last pose to this one, and updates its bounds. */
  sweepTo(pose: Transform, thickness: f32): void {
    this.before = this.after;
    this.placeAt(pose);
    const margin = this.size.wwww() + splat(thickness);
    const halfBefore = this.before.extents(this.size) + margin;
    const halfAfter = this.after.extents(this.size) + margin;
    this.lower = (this.before.origin - halfBefore).min(this.after.origin - halfAfter);
    this.upper = (this.before.origin + halfBefore).max(this.after.origin + halfAfter);
  }

  /** Keeps the particles of `count` blocks outside the obstacle, and returns whether it moved any. */
  collide(first: ParticleBlock, count: i32, thickness: f32, friction: f32): bool {
    const axesBefore = Mat3x4.repeat(this.before);
    const axesAfter = Mat3x4.repeat(this.after);
    const core = Vec3x4.repeat(this.size);
    const radius = this.size.wwww() + splat(thickness);
    const nearest = Memory.temporary<ClosestOnCore>();
    let hasMoved = false;
    for (let i = 0; i < count; i++) {
      const block = Memory.after(first, i);
      const from = axesBefore.transposedTimes(block.previous - Vec3x4.repeat(this.before.origin));
      const move = axesAfter.transposedTimes(block.position - Vec3x4.repeat(this.after.origin)) - from;

      let hits: Mask = block.isFree;
      let fraction = zero();
      let depth: Floats;
      let oldDepth = zero();
      for (let advance = 0; ; advance++) {
        nearest.find(from + move * fraction, core);
        const gap = nearest.distance - radius;
        const approach = -move.dot(nearest.normal);
        if (advance == 0) oldDepth = (-gap).max(zero());
        depth = approach * (one() - fraction) - gap;
        hits &= depth > zero();
        const isFar = hits & (gap > radius * splat(NEAR_ENOUGH));
        if (advance == MAX_ADVANCES || !isFar.any()) break;
        fraction += (gap / approach) & isFar;
      }
      if (!hits.any()) continue;

      const normal = nearest.normal;
      const slide = move - normal * move.dot(normal);
      const stuck = frictionShare(slide, depth - oldDepth, friction) & hits;
      block.position += axesAfter * (normal * (depth & hits) - slide * stuck);
      // Overlap from before the substep is undone without giving the particle speed.
      block.previous += axesBefore * (normal * (oldDepth & hits));
      hasMoved = true;
    }
    return hasMoved;
  }
}

/** The share of a sideways move that Coulomb friction takes back from a particle whose penetration is `depth`. */
export function frictionShare(slide: Vec3x4, depth: Floats, friction: f32): Floats {
  return ((splat(friction) * depth) / slide.lengthSquared().max(splat(TINY)).sqrt()).clamp(zero(), one());
}
