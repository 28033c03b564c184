import { Body } from "./Body";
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

/** Tuned contacts are kept until the surfaces are this share of the smaller shape's bounding radius apart. */
const BREAKING_THRESHOLD_SHARE = <f32>0.02;

/** Against round shapes, Bullet rounds a box's edges by this radius (units), or a tenth of its least half extent. */
const BOX_ROUNDING = <f32>0.04;

const SQRT_3 = <f32>1.7320508;

/** How two materials' values make a contact's. Where they ask for different rules, the later one here wins. */
export enum Combine {
  Average,
  Min,
  Multiply,
  Max,
}

@shared
@value
export class ColliderDef {
  /** In the body's mass frame. A tuned body's must be the identity. */
  pose: Transform;
  /** Half extents of a box; (0, half the distance between the cap centres, 0) of a capsule; otherwise zero. */
  core: Vec3;
  /** Of a sphere or a capsule. */
  radius: f32;
  shape: Shape;
  body: i32;
  /** Of a hull or a mesh; otherwise negative. */
  geometry: i32;
  friction: f32;
  restitution: f32;
  /** Two tuned bodies always multiply. */
  frictionCombine: Combine;
  restitutionCombine: Combine;
  /** Two colliders meet if each one's mask shares a bit with the other's groups. */
  groups: u32;
  mask: u32;
  tag: i32;
  /** It reports what overlaps it, and pushes nothing. */
  isTrigger: bool;
}

/** A shape fixed to a body. */
@unmanaged
export class Collider extends Solid {
  body: Body;
  id: i32;
  /** Tuned: how far from another surface a contact is still kept. A pair uses the smaller of its two. */
  breakingThreshold: f32;
  /** Tuned: how far the bounds stand off from the core. */
  boundsMargin: f32;
  /** How far it reaches from its body's centre, and the radius of a ball inside it. */
  maxExtent: f32;
  innerRadius: f32;
  /** Its layer of proxies, and its index there. */
  layer: Motion;
  proxyId: i32;
  /** A bit for each layer in which its last search for pairs was given up. */
  skippedLayers: i32;
  pairCount: i32;
  /** `fatBounds` differ from `pairedBounds`. */
  hasNewBounds: bool;
  /** It has been removed, and waits for its pairs to end. */
  isRemoved: bool;
  /** Whether its mask, unless empty, accepts every collider in the soft-step solver. world/coupling.ts sets it. */
  ignoresGroups: bool;

  def: ColliderDef;
  /** Roomy world bounds, which change only when it is about to leave them. */
  fatBounds: Bounds;
  /** Those from which its pairs were found. */
  pairedBounds: Bounds;

  static create(id: i32, body: Body): Collider {
    const collider = Memory.allocate<Collider>();
    collider.id = id;
    collider.body = body;
    collider.fatBounds = collider.pairedBounds = Bounds.empty();
    return collider;
  }

  define(def: ColliderDef, geometry: Geometry | null): void {
    const half = def.core;
    const isRounded = def.shape == Shape.Box && this.body.def.isBulletBody;
    const rounding = isRounded ? min(BOX_ROUNDING, <f32>0.1 * min(half.x(), min(half.y(), half.z()))) : <f32>0;
    this.def = def;
    this.shape = def.shape == Shape.Capsule && half.y() == 0 ? Shape.Sphere : def.shape;
    this.geometry = geometry;
    this.size = (half - splat(rounding)).withW(splat(def.radius + rounding));
    this.breakingThreshold = BREAKING_THRESHOLD_SHARE * sqrt(lengthSquared(half + splat(def.radius)));
    this.boundsMargin = def.radius + rounding * SQRT_3 + this.breakingThreshold / 2;
    this.maxExtent = sqrt(lengthSquared(def.pose.position)) + outerRadius(this);
    this.innerRadius = innerRadius(this);
  }

  /** Lower ranks come first in a tuned pair: boxes before round shapes, then by id. */
  @inline get sortKey(): i32 {
    return this.id | (i32(this.shape != Shape.Box) << 30);
  }

  /** Brings `frame` to the body's pose. */
  updateFrame(): void {
    const pose = this.body.state.pose * this.def.pose;
    this.frame = Mat4.compose(pose.rotation, pose.position);
  }

  serialize(archive: Archive): void {
    this.fatBounds.lower = archive.three(this.fatBounds.lower);
    this.fatBounds.upper = archive.three(this.fatBounds.upper);
    this.pairedBounds.lower = archive.three(this.pairedBounds.lower);
    this.pairedBounds.upper = archive.three(this.pairedBounds.upper);
    this.hasNewBounds = archive.flag(this.hasNewBounds);
  }
}
