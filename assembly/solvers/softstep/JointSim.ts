import { BodySim } from "../../body/BodySim";
import { Archive } from "../../protocol/Archive";
import { Memory } from "../../base/memory";
import { splat, zero } from "../../math/floats";
import { Transform } from "../../math/Transform";
import { Vec3 } from "../../math/vec3";

/**
 * Limits, springs and motors for three coordinates. A coordinate is locked if lower = upper, and free if both are
 * infinite.
 */
@shared
@value
export class AxesDef {
  lower: Vec3;
  upper: Vec3;
  /** Each coordinate's spring pulls towards `target` with the force stiffness · distance − damping · speed. */
  stiffness: Vec3;
  damping: Vec3;
  target: Vec3;
  /** Each coordinate's motor aims for `motorSpeed`, with a force of at most `motorForce`. */
  motorSpeed: Vec3;
  motorForce: Vec3;

  /** Whether any coordinate has a motor with both a speed and a force. */
  get isDriven(): bool {
    return (this.motorSpeed.abs().min(this.motorForce) > zero()).xyz().any();
  }
}

/** The definition of a joint with six degrees of freedom. jointCoordinates.ts defines its coordinates. */
@shared
@value
export class JointDef {
  /** The joint's frame in each body's mass frame. */
  frameA: Transform;
  frameB: Transform;
  linear: AxesDef;
  angular: AxesDef;
  /** The ids of the two bodies. A negative id stands for the fixed world. */
  bodyA: i32;
  bodyB: i32;
  /** The joint breaks if its mean force or torque over a step exceeds these. */
  breakForce: f32;
  breakTorque: f32;
  tag: i32;
  /** Whether the first linear coordinate is the distance between the frames. The other two must then be free. */
  isRadial: bool;
  /** Whether the second angular coordinate is the whole swing, in any direction. The third must then be free. */
  isCone: bool;
  /** Whether the two bodies still collide with each other. */
  collides: bool;
  isBroken: bool;
}

/** The warm start of three coordinates: the forces that they had in the last substep. */
@value
export class AxesForces {
  limit: Vec3;
  spring: Vec3;
  motor: Vec3;

  serialize(archive: Archive): void {
    this.limit = archive.three(this.limit);
    this.spring = archive.three(this.spring);
    this.motor = archive.three(this.motor);
  }
}

/** A joint of the soft-step solver, with what it keeps from step to step. */
@unmanaged
export class JointSim {
  def: JointDef;
  linear: AxesForces;
  angular: AxesForces;
  bodyA: BodySim;
  bodyB: BodySim;
  /** The twist angle (rad) after the last step, whole turns included. */
  twist: f32;
  isBroken: bool;
  /** Whether a motor moves the joint. Its bodies then stay awake, however slowly they move. */
  isDriven: bool;
  /** Whether the joint holds the origins of its frames together. Its linear coordinates are then in world axes. */
  isPinned: bool;

  /** Creates a joint with every coordinate free. One that is never defined can fill the unused lanes of a batch. */
  static create(bodyA: BodySim, bodyB: BodySim): JointSim {
    const joint = Memory.allocate<JointSim>();
    const def = joint.def;
    joint.bodyA = bodyA;
    joint.bodyB = bodyB;
    def.frameA = def.frameB = Transform.identity();
    def.linear.lower = def.angular.lower = splat(-Infinity);
    def.linear.upper = def.angular.upper = splat(Infinity);
    def.breakForce = def.breakTorque = Infinity;
    return joint;
  }

  define(def: JointDef): void {
    this.def = def;
    this.isDriven = def.linear.isDriven || def.angular.isDriven;
    const isPinned = !def.isRadial && !(def.linear.lower.abs() + def.linear.upper.abs() > zero()).xyz().any();
    if (isPinned != this.isPinned) this.linear.limit = zero();
    this.isPinned = isPinned;
    if (def.isBroken) this.isBroken = true;
    this.wakeBodies();
  }

  clearWarmStart(): void {
    memory.fill(changetype<usize>(this.linear), 0, offsetof<AxesForces>());
    memory.fill(changetype<usize>(this.angular), 0, offsetof<AxesForces>());
    this.twist = 0;
  }

  wakeBodies(): void {
    this.bodyA.wake(0);
    this.bodyB.wake(0);
  }

  /** Wakes the bodies after one has jumped, if one is static or kinematic: the joint will pull the other after it. */
  wakeAfterJump(): void {
    if (!(this.bodyA.isDynamic && this.bodyB.isDynamic)) this.wakeBodies();
  }

  serialize(archive: Archive): void {
    this.linear.serialize(archive);
    this.angular.serialize(archive);
    this.twist = archive.float(this.twist);
    this.isBroken = archive.flag(this.isBroken);
  }
}

/** Four joints that share no dynamic body. */
@value
export class JointQuad {
  a: JointSim;
  b: JointSim;
  c: JointSim;
  d: JointSim;
}
