import { Archive } from "../protocol/Archive";
import { Memory } from "../base/memory";
import { ReportKind, report } from "../protocol/reports";
import { one, splat, zero } from "../math/floats";
import { normalizeQuat, rotate, unrotate } from "../math/quat";
import { Transform, Velocity } from "../math/Transform";
import { Vec3, Vec4, cross, dot, lengthSquared, vec3 } from "../math/vec3";
import { BodyDef, Motion } from "./BodyDef";

/** The share of a number that a trip through the client's frame may change. */
const ROUNDING = <f32>3e-7;

/** Dynamic bodies are the nodes of the graph whose parts are islands. All tuned ones count as one, which never sleeps. */
export const NO_NODE = -1;
export const FOREIGN_NODE = 0;

/** Where a body's mass frame is, and how it moves. */
@shared
@value
export class BodyState {
  pose: Transform;
  velocity: Velocity;

  set(other: BodyState): void {
    this.pose = other.pose;
    this.velocity = other.velocity;
  }
}

/** A force or an impulse through a point, and a torque or an angular impulse. All are in the world. */
@shared
@value
export class Wrench {
  linear: Vec3;
  angular: Vec3;
  point: Vec3;
  /** Without one, the linear part goes through the centre of mass. */
  hasPoint: bool;
}

/** A position, a rotation or both, for the client's frame of a body. */
@shared
@value
export class Placing {
  pose: Transform;
  hasPosition: bool;
  hasRotation: bool;
  /** As a target, it is for the very next step, however many are queued with that. */
  isForOneStep: bool;
}

@unmanaged
export class Body {
  state: BodyState;
  /** How far the substeps so far have moved it, and turned it about its centre. Between steps, the identity. */
  delta: Transform;
  /** (Wxx, Wyy, Wzz, w): the diagonal of the inverse inertia in world axes, and inverse mass. Zero unless dynamic. */
  inverseInertiaDiagonal: Vec4;
  /** (Wyz, Wzx, Wxy) */
  inverseInertiaOpposite: Vec3;
  /** Tuned bodies: velocities that push the body out of deep overlap for one step and are then forgotten. */
  splitVelocity: Velocity;
  inertia: Vec3;
  /** The inverses of the principal moments, and of the mass. */
  inverseMoments: Vec4;
  /** The linear and angular factors of one step or substep. A tuned body has its two dampings after them. */
  dampingFactors: Vec4;

  /** Scratch for the Batcher. */
  nextBatch: i64;
  id: i32;
  /** One more than its id, unless it is one of the two above. */
  node: i32;
  isDynamic: bool;
  isAsleep: bool;
  /** A kinematic body that has a velocity in this step. */
  isMoving: bool;
  /** One that had a velocity in the last step, so its pairs have yet to see where that took it. */
  wasMoving: bool;
  /** The body has jumped since the last step, so its cached contacts are void. */
  hasJumped: bool;

  /** The inverse mass along each world axis. Zero unless dynamic. */
  inverseMassByAxis: Vec3;
  /** What gravity, fields and the load add to the velocity in one substep. */
  velocityIncrement: Velocity;
  /** The force and the torque that the client has asked for in the next step. */
  force: Velocity;
  /** Where a kinematic body is going, if `hasTarget`. */
  target: Transform;
  /** Where it was before the last step, for drawing between steps. */
  previousPose: Transform;
  /** A running mean of the velocity, for sleep. */
  filteredVelocity: Velocity;
  def: BodyDef;
  /** The tuned body whose jumps it shares. See Followers.ts. */
  attachedTo: Body | null;
  /** Of a tuned body: one that its spring joints tie it to, which is kinematic if any is. */
  anchor: Body | null;
  /** Seconds for which it stays awake even if it is slow. */
  wakeCounter: f32;
  /** The world's `round` in which it last moved. */
  movedStamp: i32;
  hasTarget: bool;
  isTargetForOneStep: bool;
  /** The last step that it took would have made it run away. */
  wasRescued: bool;
  /** The force and the torque of this frame. Each step that the frame's time falls in takes a share as its `load`. */
  heldForce: Velocity;

  /** A kinematic body at the origin. Undefined, it fills the unused lanes of a batch. */
  static create(id: i32 = -1): Body {
    const body = Memory.allocate<Body>();
    body.id = id;
    body.node = NO_NODE;
    body.state.pose = body.previousPose = body.delta = body.def.massFrame = Transform.identity();
    return body;
  }

  /** Whether its contacts and joints need looking at in this step. */
  @inline get isActive(): bool {
    return this.hasJumped || (this.isDynamic ? !this.isAsleep : this.isMoving || this.wasMoving);
  }

  @inline get hasLockedRotation(): bool {
    return this.def.freeTurns.equals(zero()).xyz().any();
  }

  /** A target that is given again and again must not keep it stirring through rounding. */
  get isAtTarget(): bool {
    const pose = this.state.pose;
    const turn = (this.target.rotation - pose.rotation).abs() > splat(ROUNDING);
    const shift = (this.target.position - pose.position).abs() > pose.position.abs() * splat(ROUNDING);
    return !(turn | shift.xyz()).any();
  }

  define(def: BodyDef): void {
    const state = this.state;
    if (
      memory.compare(changetype<usize>(def.massFrame), changetype<usize>(this.def.massFrame), offsetof<Transform>())
    ) {
      const pose = this.clientPose(state.pose) * def.massFrame;
      state.velocity.linear += cross(state.velocity.angular, pose.position - state.pose.position);
      state.pose = this.previousPose = pose;
      this.target = this.clientPose(this.target) * def.massFrame;
      this.hasJumped = true;
    }
    const masses = def.inertia.withW(splat(def.mass));
    const isDynamic = def.motion == Motion.Dynamic && def.mass > 0;
    this.wake(0);
    if (def.isBulletBody ? def.motion != this.def.motion : !isDynamic && this.isDynamic) this.stop();
    if (isDynamic) this.hasTarget = this.isMoving = this.wasMoving = false;
    else this.inverseInertiaDiagonal = this.inverseInertiaOpposite = this.velocityIncrement.linear = zero();
    if (!isDynamic) this.force = this.heldForce = Velocity.rest();
    this.def = def;
    this.isDynamic = isDynamic;
    this.node = !isDynamic ? NO_NODE : def.isBulletBody ? FOREIGN_NODE : this.id + 1;
    this.inertia = def.inertia;
    this.inverseMoments = (one() / masses) & (masses > zero());
    this.inverseMassByAxis = isDynamic ? def.freeMoves * this.inverseMoments.wwww() : zero();
    this.wakeCounter = def.sleep.delay;
  }

  stop(): void {
    this.state.velocity = Velocity.rest();
    this.splitVelocity = Velocity.rest();
    this.isMoving = false;
  }

  /** Keeps it awake for at least this long, and for its own delay. */
  wake(seconds: f32): void {
    this.wakeCounter = max(this.wakeCounter, max(seconds, this.def.sleep.delay));
    if (!this.isAsleep) return;
    this.isAsleep = false;
    report(ReportKind.Wake, this.def.tag);
  }

  /** Wakes it if it sleeps, and otherwise leaves its counter to run down. */
  @inline wakeIfAsleep(): void {
    if (this.isAsleep) this.wake(0);
  }

  sleep(): void {
    if (this.isAsleep || !this.isDynamic || this.def.isBulletBody) return;
    this.stop();
    this.previousPose = this.state.pose;
    this.force = this.heldForce = this.filteredVelocity = Velocity.rest();
    this.wakeCounter = 0;
    this.isAsleep = true;
    report(ReportKind.Sleep, this.def.tag);
  }

  /** The velocity of the point at `offset` from the centre, after the coming step's damping. */
  dampedVelocityAt(offset: Vec3): Vec3 {
    const factors = this.isDynamic ? this.dampingFactors : one();
    const velocity = this.state.velocity;
    return velocity.linear * factors.xxxx() + cross(velocity.angular, offset) * factors.yyyy();
  }

  /** What an impulse through the centre, and an angular one, would add to the velocity. */
  responseTo(impulse: Velocity): Velocity {
    const spin = this.hasLockedRotation
      ? this.lockedAngularResponse(impulse.angular)
      : this.freeAngularResponse(impulse.angular);
    return Velocity.of(impulse.linear * this.inverseMassByAxis, spin);
  }

  /** The spin that a twist adds once the frozen axes have twisted back: Gaussian elimination of those from W. */
  lockedAngularResponse(angularImpulse: Vec3): Vec3 {
    const free = this.def.freeTurns;
    if (!free.xyz().any()) return zero();
    let spin = this.freeAngularResponse(angularImpulse);
    let earlier = zero();
    let earlierAxis = -1;
    for (let axis = 0; axis < 3; axis++) {
      if (free.lane(axis) != 0) continue;
      let column = this.freeAngularResponse(
        one() &
          vec3(0, 1, 2)
            .equals(splat(<f32>axis))
            .xyz(),
      );
      if (earlierAxis >= 0) column -= earlier * column.spread(earlierAxis);
      earlier = column / column.spread(axis);
      earlierAxis = axis;
      spin -= earlier * spin.spread(axis);
    }
    return spin * free;
  }

  private freeAngularResponse(angularImpulse: Vec3): Vec3 {
    const rotation = this.state.pose.rotation;
    return rotate(rotation, unrotate(rotation, angularImpulse) * this.inverseMoments);
  }

  /** An impulse changes the velocity now. A force adds to what is held, or else to the load of the next step. */
  apply(wrench: Wrench, isImpulse: bool, isHeld: bool): void {
    if (!this.isDynamic) return;
    this.wake(0);
    const lever = wrench.hasPoint ? wrench.point - this.state.pose.position : zero();
    const central = Velocity.of(wrench.linear, wrench.angular + cross(lever, wrench.linear));
    if (isImpulse) this.state.velocity += this.responseTo(central);
    else if (isHeld) this.heldForce += central;
    else this.force += central;
  }

  /** Twice its kinetic energy of rotation, at this angular velocity. */
  twiceRotationalEnergy(spin: Vec3): f32 {
    const local = unrotate(this.state.pose.rotation, spin);
    return dot(local, local * this.inertia).x();
  }

  /** Gives a kinematic body the velocity that takes it to `pose`. */
  setVelocityTowards(pose: Transform, timeStep: f32): void {
    const velocity = this.state.pose.velocityTo(pose, timeStep);
    this.state.velocity = velocity;
    this.isMoving = lengthSquared(velocity.linear) + lengthSquared(velocity.angular) > 0;
  }

  /** The steps in which a kinematic body reaches its target, of those that are left in their run. */
  stepsToTarget(stepsLeft: i32): i32 {
    return this.isTargetForOneStep ? 1 : stepsLeft;
  }

  /** Kinematic motion as in Bullet: the body is at `pose` at once, with the velocity that took it there. */
  moveTo(pose: Transform, timeStep: f32): void {
    this.setVelocityTowards(pose, timeStep);
    this.state.pose = pose;
  }

  /** The client's frame, when the mass frame has this pose. */
  clientPose(pose: Transform): Transform {
    return pose * this.def.massFrame.inverse();
  }

  /** The pose of the mass frame that a placing asks for. What it leaves out is taken from `present`. */
  poseFor(placing: Placing, present: Transform): Transform {
    const pose = this.clientPose(present);
    if (placing.hasPosition) pose.position = placing.pose.position;
    pose.rotation = placing.hasRotation ? placing.pose.rotation : normalizeQuat(pose.rotation);
    return pose * this.def.massFrame;
  }

  placeAt(pose: Transform): void {
    this.state.pose = this.previousPose = pose;
    this.hasTarget = false;
    this.hasJumped = true;
    this.wake(0);
  }

  /** Moves the body and its velocity rigidly, so that it feels nothing. */
  teleport(motion: Transform): void {
    this.state.pose = this.previousPose = motion * this.state.pose;
    this.state.velocity = this.state.velocity.rotated(motion.rotation);
    this.hasJumped = true;
  }

  serialize(archive: Archive): void {
    archive.pose(this.state.pose);
    archive.velocity(this.state.velocity);
    if (archive.isLoading) this.previousPose = this.state.pose;
    archive.velocity(this.force);
    archive.velocity(this.heldForce);
    archive.velocity(this.filteredVelocity);
    this.wakeCounter = archive.float(this.wakeCounter);
    this.isAsleep = archive.flag(this.isAsleep) && this.isDynamic && !this.def.isBulletBody;
    this.hasJumped = archive.flag(this.hasJumped);
    this.hasTarget = archive.flag(this.hasTarget);
    if (!this.hasTarget) return;
    archive.pose(this.target);
    this.isTargetForOneStep = archive.flag(this.isTargetForOneStep);
  }
}
