import { Memory } from "../core/memory";
import { one, splat, zero } from "../math/floats";
import { Transform, Velocity } from "../math/Transform";
import { Vec3, Vec4, cross, vec4 } from "../math/vec3";

/** Where a body is and how it moves: all that a client reads back. */
@value
export class BodyState {
  pose: Transform;
  velocity: Velocity;

  set(other: BodyState): void {
    this.pose = other.pose;
    this.velocity = other.velocity;
  }
}

/** What a body is made from. */
@value
export class BodyDef {
  /** Principal moments about the body's own axes. A zero moment cannot be turned about. */
  inertia: Vec3;
  /** Zero makes the body kinematic for good. */
  mass: f32;
  /** The share of its speed that the body loses in a second, in [0, 1]. */
  linearDamping: f32;
  angularDamping: f32;
}

/** A dynamic body is moved by the solver. A kinematic one is moved by its client, and the solver only reads it. */
@unmanaged
export class Body {
  state: BodyState;
  /** Velocities that push the body out of deep overlap for one step and are then forgotten. */
  push: Velocity;
  /** (Wxx, Wyy, Wzz, w): the diagonal of the inverse inertia in world axes, and inverse mass. Zero if kinematic. */
  responseDiagonal: Vec4;
  /** (Wyz, Wzx, Wxy) */
  responseOpposite: Vec3;
  inertia: Vec3;
  /** The inverses of the principal moments, and of the mass. */
  inverses: Vec4;
  /** The linear and angular factors of one step, then the two dampings as given. */
  damping: Vec4;

  isDynamic: bool;
  /** The body has jumped since the last step, so its cached contacts are void. */
  hasJumped: bool;
  /** Scratch for the Batcher. */
  nextBatch: i64;

  static create(def: BodyDef): Body {
    const body = Memory.allocate<Body>();
    const masses = def.inertia.withW(splat(def.mass));
    body.state.pose = Transform.identity();
    body.inertia = def.inertia;
    body.inverses = (one() / masses) & (masses > zero());
    body.damping = vec4(1, 1, def.linearDamping, def.angularDamping);
    body.setDynamic(true);
    return body;
  }

  /** A kinematic body at the origin, which fills the unused lanes of a batch. */
  static placeholder(): Body {
    const body = Memory.allocate<Body>();
    body.state.pose = Transform.identity();
    return body;
  }

  /** Also stops the body. */
  setDynamic(dynamic: bool): void {
    this.isDynamic = dynamic && this.inverses.w() > 0;
    this.state.velocity = Velocity.rest();
    this.responseDiagonal = zero();
    this.responseOpposite = zero();
  }

  /** A row writes back what it read from a kinematic body, which is NaN if its other body was. This clears that too. */
  stop(): void {
    this.state.velocity = Velocity.rest();
    this.push = Velocity.rest();
  }

  setTimeStep(timeStep: f32): void {
    const linear = this.damping.z();
    const angular = this.damping.w();
    this.damping = vec4(Mathf.pow(1 - linear, timeStep), Mathf.pow(1 - angular, timeStep), linear, angular);
  }

  /** The velocity of the point at `offset` from the centre, after the coming step's damping. */
  dampedVelocityAt(offset: Vec3): Vec3 {
    const factors = this.isDynamic ? this.damping : one();
    const velocity = this.state.velocity;
    return velocity.linear * factors.xxxx() + cross(velocity.angular, offset) * factors.yyyy();
  }

  /** Kinematic motion as in Bullet: the body is at `target` at once, with the velocity that took it there. */
  moveTo(target: Transform, timeStep: f32): void {
    this.state.velocity = this.state.pose.velocityTo(target, timeStep);
    this.state.pose = target;
  }

  placeAt(pose: Transform): void {
    this.state.pose = pose;
    this.state.velocity = Velocity.rest();
    this.hasJumped = true;
  }

  /** Moves the body and its velocity rigidly, so that it feels nothing. */
  carry(motion: Transform): void {
    this.state.pose = motion * this.state.pose;
    this.state.velocity = this.state.velocity.rotated(motion.rotation);
    this.hasJumped = true;
  }
}
