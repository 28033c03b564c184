import { Body } from "../../body/Body";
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

/** What a six-axis spring joint is made from. */
@shared
@value
export class SpringJointDef {
  /** The joint's frame in each body's. */
  frameA: Transform;
  frameB: Transform;
  linear: SpringAxesDef;
  angular: SpringAxesDef;
  bodyA: i32;
  bodyB: i32;
  /** Bullet's default. Without it, linear rows come first and always keep their lever arms. */
  usesFrameOffset: bool;
}

@unmanaged
export class SpringJoint {
  def: SpringJointDef;
  bodyA: Body;
  bodyB: Body;

  static create(bodyA: Body, bodyB: Body, def: SpringJointDef): SpringJoint {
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
  static dummy(body: Body): SpringJoint {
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
