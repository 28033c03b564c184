// Points against a moving tapered capsule, four at a time. A point meets the one of the capsule's spheres that is
// nearest to it, and leaves by the shortest way. If it has come more than halfway to the axis in one move, or through
// it, it leaves on the side that it came from, so that no speed takes it to the far side.
import { Memory } from "../../base/memory";
import { Floats, Mask, TINY, one, splat, zero } from "../../math/floats";
import { TaperedCapsule } from "../../math/TaperedCapsule";
import { Vec3, dot } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";
import { CapsuleDef } from "../../protocol/clothRecords";
import { Relief } from "./Relief";

/** The sine of the steepest taper that is followed. At 1, one sphere holds the other, and the axis has no meaning. */
const MAX_TAPER = <f32>0.9;

/** Where four points touch a capsule. */
@value
export class CapsuleHit {
  normal: Vec3x4;
  /** The centre of the sphere that each touches. */
  centre: Vec3x4;
  /** Each point's move, relative to that sphere. */
  move: Vec3x4;
  /** The penetration, which is zero where there is none, and the part of it that was there before the move. */
  depth: Floats;
  oldDepth: Floats;
}

@unmanaged
export class SweptCapsule {
  /** The capsule at the start and at the end of its present move. */
  before: TaperedCapsule;
  after: TaperedCapsule;
  private inverseLengthSquared: Floats;
  /** How far the nearest sphere lies towards the thicker end, as a share of the axis for each unit from the axis. */
  private lean: Floats;
  relief: Relief;
  private pushSpeed: f32;
  /** The cloth is worn over the capsule, which therefore belongs on its inner side. */
  isCovered: bool;
  /** It moves so slowly that no fold can have been flung round it. */
  isCalm: bool;

  /** It starts still, in its rest pose. */
  define(def: CapsuleDef, relief: Relief): void {
    this.relief = relief;
    this.pushSpeed = def.pushSpeed;
    this.isCovered = def.isCovered;
    this.after = def.rest;
    this.sweepTo(def.rest);
  }

  /** Whether it pushes cloth aside at any speed. */
  get isFirm(): bool {
    return this.pushSpeed == Infinity;
  }

  /** Starts a move from where the last one ended. */
  sweepTo(capsule: TaperedCapsule): void {
    this.before = this.after;
    this.after = capsule;
    this.measure();
  }

  /** The share of the axis at which the sphere nearest to each point lies. */
  nearestShare(capsule: TaperedCapsule, points: Vec3x4): Floats {
    const offset = points - Vec3x4.repeat(capsule.a);
    const along = offset.dot(Vec3x4.repeat(capsule.b - capsule.a));
    const share = along * this.inverseLengthSquared;
    const across = (offset.lengthSquared() - along * share).max(zero()).sqrt();
    return (share + across * this.lean).clamp(zero(), one());
  }

  /** Tests points that move in a straight line in `time`, and are to keep `clearance` from the capsule. */
  sweep(from: Vec3x4, to: Vec3x4, clearance: Floats, isTested: Mask, time: f32): CapsuleHit {
    const share = this.nearestShare(this.after, to);
    const radius = (this.after.radiiAt(share) + clearance).max(zero());
    const hit = Memory.temporary<CapsuleHit>();
    hit.centre = this.after.centresAt(share);
    const end = to - hit.centre;
    hit.move = end - (from - this.before.centresAt(share));

    const startShare = this.nearestShare(this.before, from);
    const start = from - this.before.centresAt(startShare);
    const startLength = start.lengthSquared().max(splat(TINY)).sqrt();
    const side = start * (one() / startLength);
    const path = end - start;
    const nearest = start + path * (-start.dot(path) / path.lengthSquared().max(splat(TINY))).clamp(zero(), one());
    const isHit = nearest.lengthSquared() < radius * radius;

    const halfway = (radius * splat(0.5)).min(startLength).max(splat(TINY));
    const crossing = (one() - end.dot(side) / halfway).clamp(zero(), one());
    hit.normal = (end + (side * halfway - end) * crossing).normalized();
    // A soft capsule brings cloth up to its speed and no further, and cloth that is pulled hard goes through it.
    const mostPush = splat(this.pushSpeed * time) - (to - from).dot(hit.normal).max(zero());
    hit.depth = (radius - end.dot(hit.normal)).min(mostPush).max(zero()) & isHit & isTested;
    // A soft push must all show as speed. Otherwise each contact that shares a particle would add a push of its own.
    const mostOld = this.isFirm ? hit.depth : zero();
    hit.oldDepth = (this.before.radiiAt(startShare) + clearance - startLength).clamp(zero(), mostOld);
    return hit;
  }

  private measure(): void {
    const axis: Vec3 = this.after.b - this.after.a;
    const inverseLength = one() / dot(axis, axis).max(splat(1e-12)).sqrt();
    const sine = (axis.wwww() * inverseLength).clamp(splat(-MAX_TAPER), splat(MAX_TAPER));
    this.inverseLengthSquared = inverseLength * inverseLength;
    this.lean = (sine / (one() - sine * sine).sqrt()) * inverseLength;
  }
}
