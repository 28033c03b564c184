import { BodySim } from "./BodySim";
import { Motion } from "./BodyDef";
import { Archive } from "../protocol/Archive";
import { Memory } from "../base/memory";
import { Bounds } from "../math/Bounds";
import { splat } from "../math/floats";
import { Mat4 } from "../math/Mat4";
import { Transform } from "../math/Transform";
import { Vec3, lengthSquared } from "../math/vec3";
import { Geometry } from "../geometry/Geometry";
import { innerRadius, outerRadius } from "../geometry/measure";
import { Shape, Solid } from "../geometry/Solid";

/** The rule that combines two colliders' frictions or restitutions. If their rules differ, the later one here wins. */
export enum Combine {
  Average,
  Min,
  Multiply,
  Max,
}

/** The definition of a collider: its shape, its place on its body, its material and its filter. */
@shared
@value
export class ColliderDef {
  /** The collider's pose in its body's mass frame. On a Bullet body it must be the identity. */
  pose: Transform;
  /** The half extents of a box, or (0, half the distance between the cap centres, 0) for a capsule. Otherwise zero. */
  core: Vec3;
  /** The radius of a sphere or a capsule. */
  radius: f32;
  shape: Shape;
  body: i32;
  /** The id of a hull's or a mesh's geometry. It is negative for other shapes. */
  geometry: i32;
  friction: f32;
  restitution: f32;
  /** The rules for combining materials. A contact between two Bullet bodies ignores them, and multiplies. */
  frictionCombine: Combine;
  restitutionCombine: Combine;
  /** The collision groups that the collider belongs to, a bit for each. */
  groups: u32;
  /**
   * The groups that the collider accepts. Two colliders collide if each accepts a group of the other. See also
   * `Collider.ignoresGroups`.
   */
  mask: u32;
  /** The number by which reports name the collider. */
  tag: i32;
  /** Whether the collider is a trigger, which reports overlaps and makes no contacts. */
  isTrigger: bool;
}

/** A shape fixed to a body. */
@unmanaged
export class Collider extends Solid {
  body: BodySim;
  id: i32;
  /**
   * Bullet solver: the separation beyond which a cached contact point is dropped. A pair uses the smaller of its two.
   */
  breakingThreshold: f32;
  /** Bullet solver: the margin between the core and the bounds. */
  boundsMargin: f32;
  /** The distance from the body's centre of mass that no part of the collider exceeds. */
  maxExtent: f32;
  /** The radius of a ball inside the collider. A move that is shorter cannot tunnel through anything. */
  innerRadius: f32;
  /** Soft-step solver: the broad-phase layer that holds the collider. */
  layer: Motion;
  /** Soft-step solver: the collider's index in the tree of its layer. */
  proxyId: i32;
  /** Soft-step solver: a bit for each layer in which the collider's last search for pairs ran out of budget. */
  skippedLayers: i32;
  /** Soft-step solver: the number of contact pairs that hold the collider. */
  pairCount: i32;
  /** Soft-step solver: whether `fatBounds` have changed since pairs were last searched for. */
  hasNewBounds: bool;
  /** Whether the collider has been removed, and is kept only until its contact pairs have ended. */
  isRemoved: bool;
  /**
   * Whether the soft-step solver treats a mask that is not empty as accepting every group. It is set for the colliders
   * of Bullet bodies, whose masks name only the groups of their own rig.
   */
  ignoresGroups: bool;

  def: ColliderDef;
  /** Soft-step solver: the enlarged world bounds, which change only when the collider is about to leave them. */
  fatBounds: Bounds;
  /** Soft-step solver: the `fatBounds` of the last search for pairs. */
  pairedBounds: Bounds;
  /** Soft-step solver: a move that `fatBounds` are known to cover. It only spares a test, so it is not saved. */
  boundedMove: Vec3;

  static create(id: i32, body: BodySim): Collider {
    const collider = Memory.allocate<Collider>();
    collider.id = id;
    collider.body = body;
    collider.fatBounds = collider.pairedBounds = Bounds.empty();
    return collider;
  }

  /**
   * @param rounding The radius by which a box's edges are rounded. Its core shrinks by as much, so it keeps its size.
   */
  define(def: ColliderDef, geometry: Geometry | null, rounding: f32 = 0): void {
    const half = def.core;
    this.def = def;
    this.shape = def.shape == Shape.Capsule && half.y() == 0 ? Shape.Sphere : def.shape;
    this.geometry = geometry;
    this.size = (half - splat(rounding)).withW(splat(def.radius + rounding));
    this.maxExtent = sqrt(lengthSquared(def.pose.position)) + outerRadius(this);
    this.innerRadius = innerRadius(this);
  }

  /** Soft-step solver: the longest move that contacts foresee. A dynamic body's longer ones are swept afterwards. */
  @inline get maxForeseenMove(): f32 {
    return this.body.isDynamic || this.body.def.isBulletBody ? this.innerRadius : Infinity;
  }

  /** Soft-step solver: how much of the coming step's move contacts foresee. */
  foreseenTravel(timeStep: f32): f32 {
    return min(sqrt(lengthSquared(this.body.state.velocity.linear)) * timeStep, this.maxForeseenMove);
  }

  /** Brings `frame` to the body's pose. */
  updateFrame(): void {
    const pose = this.body.state.pose * this.def.pose;
    this.frame = Mat4.compose(pose.rotation, pose.position);
  }

  /** Saves or loads the collider's state in the broad phase. */
  serialize(archive: Archive): void {
    this.fatBounds.lower = archive.three(this.fatBounds.lower);
    this.fatBounds.upper = archive.three(this.fatBounds.upper);
    this.pairedBounds.lower = archive.three(this.pairedBounds.lower);
    this.pairedBounds.upper = archive.three(this.pairedBounds.upper);
    this.hasNewBounds = archive.flag(this.hasNewBounds);
  }
}
