import { Body } from "../bodies/Body";
import { Memory } from "../core/memory";
import { Floats, splat } from "../math/floats";
import { Mat3x4 } from "../math/Mat3x4";
import { Vec3, lengthSquared } from "../math/vec3";
import { Vec3x4 } from "../math/Vec3x4";
import { Vec4x4 } from "../math/Vec4x4";
import { Shape, Solid } from "../shapes/Solid";

/** Contacts are kept until the surfaces are this share of the smaller shape's bounding radius apart. */
const CONTACT_REACH = <f32>0.02;

/** Against round shapes, Bullet rounds a box's edges by this radius (units), or a tenth of its least half extent. */
const BOX_ROUNDING = <f32>0.04;

/** Cores nearer than this (units) count as crossed: rounding would decide the direction between them. */
export const CROSSED_DISTANCE = <f32>1e-4;

const SQRT_3 = <f32>1.7320508;

/** What a collider is made from. */
@value
export class ColliderDef {
  /** Half extents of a box; (0, half the distance between the cap centres, 0) of a capsule; zero for a sphere. */
  halfExtents: Vec3;
  /** Zero for a box. */
  radius: f32;
  friction: f32;
  restitution: f32;
  /** Two colliders meet if each one's mask shares a bit with the other's groups. */
  groups: u32;
  mask: u32;
}

/** A shape fixed to a body. */
@unmanaged
export class Collider extends Solid {
  /** World bounds, with the broad phase's sweep axis first. */
  lower: Vec3;
  upper: Vec3;

  body: Body;
  id: i32;
  /** How far from another surface a contact is still kept. A pair uses the smaller of its two. */
  reach: f32;
  /** How far the bounds stand off from the core. */
  padding: f32;
  friction: f32;
  restitution: f32;
  groups: u32;
  mask: u32;

  static create(id: i32, body: Body, def: ColliderDef): Collider {
    const collider = Memory.allocate<Collider>();
    const half = def.halfExtents;
    const isBox = def.radius == 0;
    const rounding = isBox ? min(BOX_ROUNDING, <f32>0.1 * min(half.x(), min(half.y(), half.z()))) : <f32>0;
    collider.id = id;
    collider.body = body;
    collider.shape = isBox ? Shape.Box : half.y() > 0 ? Shape.Capsule : Shape.Sphere;
    collider.size = (half - splat(rounding)).withW(splat(def.radius + rounding));
    collider.reach = CONTACT_REACH * sqrt(lengthSquared(half + splat(def.radius)));
    collider.padding = def.radius + rounding * SQRT_3 + collider.reach / 2;
    collider.friction = def.friction;
    collider.restitution = def.restitution;
    collider.groups = def.groups;
    collider.mask = def.mask;
    return collider;
  }

  /** Lower ranks come first in a pair: boxes before round shapes, then by id. */
  @inline get rank(): i32 {
    return this.id | (i32(this.shape != Shape.Box) << 30);
  }
}

/** Four colliders, whose fields are read a collider to a lane. */
@value
export class ColliderQuad {
  a: Collider;
  b: Collider;
  c: Collider;
  d: Collider;

  get center(): Vec3x4 {
    return Vec3x4.gather(this.a.frame.origin, this.b.frame.origin, this.c.frame.origin, this.d.frame.origin);
  }

  /** Column `index` of the frames. A capsule lies along column 1. */
  axis(index: i32): Vec3x4 {
    return Vec3x4.gather(
      this.a.frame.axis(index),
      this.b.frame.axis(index),
      this.c.frame.axis(index),
      this.d.frame.axis(index),
    );
  }

  get axes(): Mat3x4 {
    return Mat3x4.of(this.axis(0), this.axis(1), this.axis(2));
  }

  get size(): Vec4x4 {
    return Vec4x4.transpose(this.a.size, this.b.size, this.c.size, this.d.size);
  }

  get halfExtents(): Vec3x4 {
    return Vec3x4.gather(this.a.halfExtents, this.b.halfExtents, this.c.halfExtents, this.d.halfExtents);
  }

  get reach(): Floats {
    return f32x4(this.a.reach, this.b.reach, this.c.reach, this.d.reach);
  }
}
