import { Archive } from "../protocol/Archive";
import { BodyState } from "../protocol/BodyState";
import { Memory } from "../base/memory";
import { ReportKind, report } from "../protocol/reports";
import { one, splat, zero } from "../math/floats";
import { normalizeQuat, rotate, unrotate } from "../math/quat";
import { Transform, Velocity } from "../math/Transform";
import { Vec3, Vec4, cross, lengthSquared, vec3 } from "../math/vec3";
import { BodyDef, Motion } from "./BodyDef";
import { StepSettings } from "./StepSettings";

/** The `node` of a body that is not dynamic, and so belongs to no island. */
export const NO_NODE = -1;
/** The `node` that all dynamic Bullet bodies share. Its island never sleeps. */
export const FOREIGN_NODE = 0;

/** A wrench: a force through a point and a torque, or the same as impulses. All its vectors are in world space. */
@shared
@value
export class Wrench {
  linear: Vec3;
  angular: Vec3;
  point: Vec3;
  /** Whether `point` is used. If not, the linear part acts through the centre of mass. */
  hasPoint: bool;
}

/** A position, a rotation or both, for the client's frame of a body. The body keeps the part that is left out. */
@shared
@value
export class PartialPose {
  pose: Transform;
  hasPosition: bool;
  hasRotation: bool;
  /** Whether a target is to be reached in the very next step, however many steps are queued. */
  isForOneStep: bool;
}

/**
 * A rigid body. Its pose is that of its mass frame: the centre of mass and the principal axes. The fields that
 * constraints read in every pass come first, so that they share cache lines.
 */
@unmanaged
export class BodySim {
  state: BodyState;
  /**
   * Soft-step solver: how far this step's substeps have moved and turned the body. Between steps it is the identity.
   */
  delta: Transform;
  /**
   * (Wxx, Wyy, Wzz, w): the diagonal of the inverse inertia W in world axes, and the inverse mass. Zero unless dynamic.
   */
  inverseInertiaDiagonal: Vec4;
  /** (Wyz, Wzx, Wxy): the entries of the inverse inertia W that lie off its diagonal. */
  inverseInertiaOpposite: Vec3;
  /**
   * Bullet solver: the split-impulse velocity, which moves the body out of deep overlap for one step and is then
   * dropped.
   */
  splitVelocity: Velocity;
  /** The principal moments of inertia. */
  inertia: Vec3;
  /** The inverses of the three principal moments, and the inverse mass in the fourth lane. */
  inverseMoments: Vec4;
  /**
   * The factors by which damping scales the linear and the angular velocity in one step or substep. The Bullet solver
   * keeps the definition's two speed losses in the other lanes.
   */
  dampingFactors: Vec4;

  /** The first batch that may take another constraint on this body. Only `Batcher` uses it. */
  nextBatch: i64;
  id: i32;
  /** The body's node in the graph of islands: one more than its id, or `NO_NODE`, or `FOREIGN_NODE`. */
  node: i32;
  isDynamic: bool;
  isAsleep: bool;
  /** Whether the body is kinematic and has a velocity in this step. */
  isMoving: bool;
  /**
   * Whether the body is kinematic and had a velocity in the last step, so that its contacts must be updated once more.
   */
  wasMoving: bool;
  /**
   * Whether the body has jumped since the last step: its pose or its shape was set, so its cached contacts are void.
   */
  hasJumped: bool;

  /** The inverse mass along each world axis. It is zero along a frozen axis, and for a body that is not dynamic. */
  inverseMassByAxis: Vec3;
  /** Soft-step solver: what gravity, wind, fields and `force` add to the velocity in one substep. */
  velocityIncrement: Velocity;
  /** The force and the torque that act on the body in the next step. */
  force: Velocity;
  /** The pose that a kinematic body is moving to, if `hasTarget` is set. */
  target: Transform;
  /** The pose before the last step, from which a pose between two steps is interpolated. */
  previousPose: Transform;
  /** A running mean of the velocity, which the test for sleep reads. */
  filteredVelocity: Velocity;
  def: BodyDef;
  /** The Bullet body that this one hangs from by joints and is teleported with. A Bullet body points to itself. */
  attachedTo: BodySim | null;
  /** For a Bullet body, the root of its spring joints: a kinematic body if they reach any. Null for other bodies. */
  anchor: BodySim | null;
  /** Soft-step solver: the number of unbroken joints that hold the body, if it is one of its dynamic ones. */
  jointCount: i32;
  /** Soft-step solver: the torque per radian with which its joints' forces turn the body back. Zero between steps. */
  geometricStiffness: f32;
  /** Soft-step solver: what that stiffness raised the principal moments to in the last step, or zero. */
  minInertia: f32;
  /** The time (s) for which the body stays awake even if it is slow. */
  wakeCounter: f32;
  /** The world's `stamp` at the last step in which the body moved. */
  movedStamp: i32;
  hasTarget: bool;
  isTargetForOneStep: bool;
  /** Whether the body diverged in its last step, and was stopped where it had been. */
  wasRescued: bool;
  /**
   * The force and the torque of the present frame. Each step that overlaps the frame adds a share of them to `force`.
   */
  heldForce: Velocity;
  /** Bullet solver: the acceleration by wind, fields and forces in the last step that had any. */
  externalLoad: Vec3;
  /** Bullet solver: the share by which a drive raises the `windResponse` in this step. Zero between steps. */
  extraWindShare: f32;

  /** Creates an immovable body at the origin. One that is never defined can fill the unused lanes of a batch. */
  static create(id: i32 = -1): BodySim {
    const body = Memory.allocate<BodySim>();
    body.id = id;
    body.node = NO_NODE;
    body.state.pose = body.previousPose = body.delta = body.def.massFrame = Transform.identity();
    return body;
  }

  /** Whether the body may have moved, so that its contacts need an update in this step. */
  @inline get isActive(): bool {
    return this.hasJumped || (this.isDynamic ? !this.isAsleep : this.isMoving || this.wasMoving);
  }

  /** Whether the body can sleep, which it does with its island. The foreign island never sleeps. */
  @inline get canSleep(): bool {
    return this.node > FOREIGN_NODE;
  }

  @inline get hasLockedRotation(): bool {
    return this.def.angularFactor.equals(zero()).xyz().any();
  }

  /** Soft-step solver: the substeps that the body asks for. */
  @inline substepsIn(settings: StepSettings): i32 {
    return this.def.substeps ? this.def.substeps : settings.substeps;
  }

  /** Takes a new definition and wakes the body. If the mass frame changes, the client's frame stays where it is. */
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
    const isDynamic = def.motion == Motion.Dynamic && def.mass > 0;
    this.wake(0);
    if (!isDynamic && this.isDynamic) this.stop();
    if (isDynamic) this.hasTarget = this.isMoving = this.wasMoving = false;
    else this.inverseInertiaDiagonal = this.inverseInertiaOpposite = this.velocityIncrement.linear = zero();
    if (!isDynamic) this.force = this.heldForce = Velocity.rest();
    this.def = def;
    this.isDynamic = isDynamic;
    this.setInertia(def.inertia);
    this.inverseMassByAxis = isDynamic ? def.linearFactor * this.inverseMoments.wwww() : zero();
    this.wakeCounter = def.sleep.delay;
  }

  /** Sets the principal moments that the solvers use. A moment of zero stands for an infinite one. */
  setInertia(inertia: Vec3): void {
    const masses = inertia.withW(splat(this.def.mass));
    this.inertia = inertia;
    this.inverseMoments = (one() / masses) & (masses > zero());
  }

  stop(): void {
    this.state.velocity = Velocity.rest();
    this.splitVelocity = Velocity.rest();
    this.isMoving = false;
  }

  /** Wakes the body, and keeps it awake for this many seconds or for its sleep delay, whichever is longer. */
  wake(seconds: f32): void {
    this.wakeCounter = max(this.wakeCounter, max(seconds, this.def.sleep.delay));
    if (!this.isAsleep) return;
    this.isAsleep = false;
    report(ReportKind.Wake, this.def.tag);
  }

  /** Wakes the body if it sleeps. Unlike `wake`, it lets the counter of a body that is awake run down. */
  @inline wakeIfAsleep(): void {
    if (this.isAsleep) this.wake(0);
  }

  sleep(): void {
    if (this.isAsleep || !this.canSleep) return;
    this.stop();
    this.previousPose = this.state.pose;
    this.force = this.heldForce = this.filteredVelocity = Velocity.rest();
    this.wakeCounter = 0;
    this.isAsleep = true;
    report(ReportKind.Sleep, this.def.tag);
  }

  /** The change of velocity from an impulse through the centre of mass and an angular impulse. */
  responseTo(impulse: Velocity): Velocity {
    const spin = this.hasLockedRotation
      ? this.lockedAngularResponse(impulse.angular)
      : this.freeAngularResponse(impulse.angular);
    return Velocity.of(impulse.linear * this.inverseMassByAxis, spin);
  }

  /**
   * The change of angular velocity from an angular impulse, for a body with frozen axes. Their reaction is found by
   * Gaussian elimination of those axes from the inverse inertia.
   */
  lockedAngularResponse(angularImpulse: Vec3): Vec3 {
    const free = this.def.angularFactor;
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

  /** Applies a wrench. An impulse changes the velocity at once. A force is added to `heldForce`, or else to `force`. */
  apply(wrench: Wrench, isImpulse: bool, isHeld: bool): void {
    if (!this.isDynamic) return;
    this.wake(0);
    const lever = wrench.hasPoint ? wrench.point - this.state.pose.position : zero();
    const central = Velocity.of(wrench.linear, wrench.angular + cross(lever, wrench.linear));
    if (isImpulse) this.state.velocity += this.responseTo(central);
    else if (isHeld) this.heldForce += central;
    else this.force += central;
  }

  /** Gives a kinematic body the velocity that takes it to `pose` in `timeStep` seconds. */
  setVelocityTowards(pose: Transform, timeStep: f32): void {
    const velocity = this.state.pose.velocityTo(pose, timeStep);
    this.state.velocity = velocity;
    this.isMoving = lengthSquared(velocity.linear) + lengthSquared(velocity.angular) > 0;
  }

  /** Moves a kinematic body as Bullet does: it is at `pose` at once, and has the velocity that took it there. */
  moveTo(pose: Transform, timeStep: f32): void {
    this.setVelocityTowards(pose, timeStep);
    this.state.pose = pose;
  }

  /** The pose of the client's frame for the body, when its mass frame has this pose. */
  clientPose(pose: Transform): Transform {
    return pose * this.def.massFrame.inverse();
  }

  /** The pose of the mass frame for a partial pose of the client's frame. What that leaves out comes from `present`. */
  poseFor(partial: PartialPose, present: Transform): Transform {
    const pose = this.clientPose(present);
    if (partial.hasPosition) pose.position = partial.pose.position;
    pose.rotation = partial.hasRotation ? partial.pose.rotation : normalizeQuat(pose.rotation);
    return pose * this.def.massFrame;
  }

  /** Puts the mass frame at a pose and drops any target. The velocity stays as it is. */
  placeAt(pose: Transform): void {
    this.state.pose = this.previousPose = pose;
    this.hasTarget = false;
    this.hasJumped = true;
    this.wake(0);
  }

  /** Applies a rigid motion to the body's pose and velocity, so that it feels nothing of the move. */
  teleport(motion: Transform): void {
    this.state.pose = this.previousPose = motion * this.state.pose;
    this.state.velocity = this.state.velocity.rotated(motion.rotation);
    this.hasJumped = true;
  }

  /** Saves or loads the state that the definition does not give. */
  serialize(archive: Archive): void {
    archive.pose(this.state.pose);
    archive.velocity(this.state.velocity);
    if (archive.isLoading) this.previousPose = this.state.pose;
    archive.velocity(this.force);
    archive.velocity(this.heldForce);
    archive.velocity(this.filteredVelocity);
    this.wakeCounter = archive.float(this.wakeCounter);
    this.minInertia = archive.float(this.minInertia);
    this.isAsleep = archive.flag(this.isAsleep) && this.canSleep;
    this.hasJumped = archive.flag(this.hasJumped);
    this.hasTarget = archive.flag(this.hasTarget);
    if (!this.hasTarget) return;
    archive.pose(this.target);
    this.isTargetForOneStep = archive.flag(this.isTargetForOneStep);
  }
}
