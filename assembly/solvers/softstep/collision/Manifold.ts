// A persistent contact manifold. It has a frame whose Z is the normal, and each body holds a copy of that frame. The
// drift between the two copies gives the change in the distances, so a pair that has hardly moved needs no new
// collision test.
import { BodySim } from "../../../body/BodySim";
import { Archive } from "../../../protocol/Archive";
import { Memory } from "../../../base/memory";
import { Floats, Mask, highest, one, splat, zero } from "../../../math/floats";
import { Mat4 } from "../../../math/Mat4";
import { fromZTo } from "../../../math/quat";
import { Transform } from "../../../math/Transform";
import { Vec3, Vec4, dot, vec3, vec4 } from "../../../math/vec3";
import { Vec3x4 } from "../../../math/Vec3x4";
import { Patch } from "../../../geometry/Patch";

/**
 * The distance (units) in a lane that holds no point. It is never closed, yet stays finite when divided by a substep.
 */
const NO_POINT = <f32>1e12;

/** Two normals count as the same if their cosine is above this (26°). Only then does a manifold keep its warm start. */
const SAME_DIRECTION = <f32>0.9;

/**
 * Up to four contact points with one normal, a point to a lane. Its forces, from the last substep, are the warm start.
 */
@unmanaged
export class Manifold {
  /** The contact's frame in each body's mass frame. Its origin is the centre of the points that touch. */
  frameA: Transform;
  frameB: Transform;
  /**
   * The move of B relative to A that brings the two frames together, if the points are those of a coming impact. Such a
   * manifold lasts for one step, so this is not saved.
   */
  lead: Vec3;
  /** The coordinates of each point in the contact's frame. */
  x: Floats;
  y: Floats;
  /** The distance between the surfaces at each point, as of the last collision test. It is negative in overlap. */
  distances: Floats;
  normalForces: Floats;
  /** The friction forces along X and Y, the friction torque about Z, and the lever arm that limits that torque. */
  frictionForce: Vec4;
  /** The normal impulse of each point over the whole of the last step. */
  impulses: Floats;
  /** The distance between the surfaces at each point, after the last step. */
  separations: Floats;

  friction: f32;
  restitution: f32;
  count: i32;
  bodyA: BodySim;
  bodyB: BodySim;
  /** The pair's next manifold. Only a pair with a mesh has more than one. */
  next: Manifold | null;

  static create(bodyA: BodySim, bodyB: BodySim): Manifold {
    const manifold = Memory.allocate<Manifold>();
    manifold.bodyA = bodyA;
    manifold.bodyB = bodyB;
    manifold.frameA = manifold.frameB = Transform.identity();
    manifold.distances = splat(NO_POINT);
    return manifold;
  }

  /** The contact's frame in the world. */
  @inline get frame(): Mat4 {
    const pose = this.bodyA.state.pose * this.frameA;
    return Mat4.compose(pose.rotation, pose.position);
  }

  /**
   * Replaces the points with those of a patch, which was taken with B moved by `lead`. The points within `margin` of
   * the deepest share the friction.
   */
  setPoints(patch: Patch, lead: Vec3, margin: f32): void {
    const isUsed: Mask = vec4(0, 1, 2, 3) < splat(<f32>patch.count);
    const points = patch.points & isUsed;
    const distances = isUsed.choose(patch.distances, splat(NO_POINT));
    const nearness = (one() - (distances + highest(-distances)) * splat(1 / margin)).max(zero());
    const weights = nearness / nearness.sum();
    const first = points.lane(0);
    const spread = (points - Vec3x4.repeat(first)) * weights;
    const pose = Transform.of(
      first + vec3(spread.x.sum().x(), spread.y.sum().x(), spread.z.sum().x()),
      fromZTo(patch.normal),
    );
    const frame = Mat4.compose(pose.rotation, pose.position);
    const offsets = (points - Vec3x4.repeat(pose.position)) & isUsed;
    const x = offsets.dot(Vec3x4.repeat(frame.x));
    const y = offsets.dot(Vec3x4.repeat(frame.y));

    if (this.count) this.transferForces(frame, x, y, patch.count);
    this.frameA = this.bodyA.state.pose.inverse() * pose;
    this.frameB = this.bodyB.state.pose.inverse() * Transform.of(pose.position - lead, pose.rotation);
    this.lead = lead;
    this.x = x;
    this.y = y;
    this.distances = this.separations = distances;
    this.frictionForce = this.frictionForce.withW(((x * x + y * y).sqrt() * weights).sum());
    this.count = patch.count;
  }

  clearWarmStart(): void {
    this.normalForces = this.impulses = zero();
    this.frictionForce = zero().withW(this.frictionForce);
    this.separations = this.distances;
  }

  /** The position of a point in the world. */
  point(index: i32): Vec3 {
    return this.frame.point(vec3(this.x.lane(index), this.y.lane(index), 0));
  }

  serialize(archive: Archive): void {
    archive.transform(this.frameA);
    archive.transform(this.frameB);
    this.x = archive.four(this.x);
    this.y = archive.four(this.y);
    this.distances = archive.four(this.distances);
    this.normalForces = archive.four(this.normalForces);
    this.frictionForce = archive.four(this.frictionForce);
    this.impulses = archive.four(this.impulses);
    this.separations = archive.four(this.separations);
    this.friction = archive.float(this.friction);
    this.restitution = archive.float(this.restitution);
    this.count = max(1, min(archive.int(this.count), 4));
  }

  /** Moves the warm start to new points. Each old point's force goes to the nearest new one, which keeps the total. */
  private transferForces(frame: Mat4, x: Floats, y: Floats, count: i32): void {
    const old = this.frame;
    if (dot(old.z, frame.z).x() < SAME_DIRECTION) {
      this.normalForces = this.frictionForce = zero();
      return;
    }
    const alongX = frame.transposedDirection(old.x);
    const alongY = frame.transposedDirection(old.y);
    const center = frame.transposedDirection(old.origin - frame.origin);
    const oldX = center.xxxx() + alongX.xxxx() * this.x + alongY.xxxx() * this.y;
    const oldY = center.yyyy() + alongX.yyyy() * this.x + alongY.yyyy() * this.y;
    let least = splat(Infinity);
    let nearest = zero();
    for (let i = 0; i < count; i++) {
      const dx = oldX - x.spread(i);
      const dy = oldY - y.spread(i);
      const squared = dx * dx + dy * dy;
      nearest = (squared < least).choose(splat(<f32>i), nearest);
      least = squared.min(least);
    }
    let normalForces = zero();
    for (let i = 0; i < this.count; i++)
      normalForces += this.normalForces.spread(i) & nearest.spread(i).equals(vec4(0, 1, 2, 3));
    this.normalForces = normalForces;
    const sliding = alongX * this.frictionForce.xxxx() + alongY * this.frictionForce.yyyy();
    this.frictionForce = vec3(sliding.x(), sliding.y(), this.frictionForce.z());
  }
}

/** A manifold's `next`, for the last clause of a loop, where the compiler forgets that the manifold is not null. */
export function nextOf(manifold: Manifold | null): Manifold | null {
  return changetype<Manifold>(manifold).next;
}

/** Four manifolds that share no dynamic body. */
@value
export class ManifoldQuad {
  a: Manifold;
  b: Manifold;
  c: Manifold;
  d: Manifold;
}
