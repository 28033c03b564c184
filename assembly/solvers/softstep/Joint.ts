import { Body } from "../../body/Body";
import { Archive } from "../../protocol/Archive";
import { Memory } from "../../base/memory";
import { splat, zero } from "../../math/floats";
import { Transform } from "../../math/Transform";
import { Vec3 } from "../../math/vec3";

/** Limits, springs and motors for three coordinates. One is locked where lower = upper, and free between infinities. */
@shared
@value
export class AxesDef {
  lower: Vec3;
  upper: Vec3;
  /** A spring pulls towards its target with stiffness · distance − damping · speed. */
  stiffness: Vec3;
  damping: Vec3;
  target: Vec3;
  /** A motor aims for its speed, with at most its force. */
  motorSpeed: Vec3;
  motorForce: Vec3;

  get isDriven(): bool {
    return (this.motorSpeed.abs().min(this.motorForce) > zero()).xyz().any();
  }
}

/** A joint of six coordinates, which jointCoordinates.ts defines. */
@shared
@value
export class JointDef {
  /** The joint's frame in each body's mass frame. */
  frameA: Transform;
  frameB: Transform;
  linear: AxesDef;
  angular: AxesDef;
  /** A negative id is the world. */
  bodyA: i32;
  bodyB: i32;
  breakForce: f32;
  breakTorque: f32;
  tag: i32;
  /** The first linear coordinate is the distance between the frames. The other two must be free. */
  isRadial: bool;
  /** The second angular coordinate is the whole swing, in any direction. The third must be free. */
  isCone: bool;
  /** Its bodies still collide with each other. */
  collides: bool;
  isBroken: bool;
}

/** The forces that three coordinates had in the last substep, with which the next step starts. */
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

@unmanaged
export class Joint {
  def: JointDef;
  linear: AxesForces;
  angular: AxesForces;
  bodyA: Body;
  bodyB: Body;
  /** The first angular coordinate after the last step, with its whole turns. */
  twist: f32;
  isBroken: bool;
  /** A motor is to move it, however slowly, so its bodies stay awake. */
  isDriven: bool;

  /** A joint that does nothing. Undefined, it fills the unused lanes of a batch. */
  static create(bodyA: Body, bodyB: Body): Joint {
    const joint = Memory.allocate<Joint>();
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

  /** A static or kinematic body that has been put elsewhere pulls the other along. */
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
  a: Joint;
  b: Joint;
  c: Joint;
  d: Joint;
}
