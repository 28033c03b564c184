import { BodySim } from "../../body/BodySim";
import { Memory } from "../../base/memory";
import { splat } from "../../math/floats";
import { Transform } from "../../math/Transform";
import { wrapAngle } from "../../math/trig";
import { Vec3 } from "../../math/vec3";

/** Limits and springs for three axes. An axis is locked where lower = upper, and free where lower > upper. */
@shared
@value
export class SpringAxesDef {
  lower: Vec3;
  upper: Vec3;
  stiffness: Vec3;
}

/** The definition of a spring joint with six degrees of freedom, as in a PMX file. */
@shared
@value
export class SpringJointDef {
  /** The joint's frame in each body's mass frame. */
  frameA: Transform;
  frameB: Transform;
  linear: SpringAxesDef;
  angular: SpringAxesDef;
  /** See JointExtras.ts. They are all zeros in a PMX 2.0 file. */
  cone: Vec3;
  motorSpeed: Vec3;
  motorForce: Vec3;
  bodyA: i32;
  bodyB: i32;
  /**
   * Bullet's "use offset for constraint frame". Without it, the linear rows come first and always keep their lever
   * arms.
   */
  usesFrameOffset: bool;
}

/** A joint of the Bullet solver. It keeps nothing from step to step, since Bullet does not warm start joints. */
@unmanaged
export class SpringJoint {
  def: SpringJointDef;
  bodyA: BodySim;
  bodyB: BodySim;

  static create(bodyA: BodySim, bodyB: BodySim, def: SpringJointDef): SpringJoint {
    const joint = Memory.allocate<SpringJoint>();
    joint.bodyA = bodyA;
    joint.bodyB = bodyB;
    joint.def = def;
    // Wrapping can leave lower above upper, which is why ±200° means a free axis.
    joint.def.angular.lower = wrapAngle(def.angular.lower);
    joint.def.angular.upper = wrapAngle(def.angular.upper);
    return joint;
  }

  /** A joint that does nothing, which fills the unused lanes of a batch. */
  static dummy(body: BodySim): SpringJoint {
    const joint = Memory.allocate<SpringJoint>();
    joint.bodyA = joint.bodyB = body;
    joint.def.frameA = joint.def.frameB = Transform.identity();
    joint.def.linear.lower = joint.def.angular.lower = splat(1);
    return joint;
  }
}

/** Four joints that share no dynamic body. */
@value
export class SpringJointQuad {
  a: SpringJoint;
  b: SpringJoint;
  c: SpringJoint;
  d: SpringJoint;
}
