import { BodySim } from "../../body/BodySim";
import { Memory } from "../../base/memory";
import { splat } from "../../math/floats";
import { Transform } from "../../math/Transform";
import { wrapAngle } from "../../math/trig";
import { SpringJointDef } from "../../protocol/SpringJointDef";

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
