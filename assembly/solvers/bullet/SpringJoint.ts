import { BodySim } from "../../body/BodySim";
import { Memory } from "../../base/memory";
import { Transform } from "../../math/Transform";
import { wrapAngle } from "../../math/trig";
import { SpringJointDef } from "../../protocol/SpringJointDef";

/** Which of a joint's bodies are dynamic. A batch holds joints of one kind, so it can skip a body that never gives way. */
export enum JointKind {
  BothMove,
  OnlyBMoves,
  OnlyAMoves,
}

export const JOINT_KINDS = 3;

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
    return joint;
  }

  /** At least one of the bodies must be dynamic. */
  get kind(): JointKind {
    if (!this.bodyA.isDynamic) return JointKind.OnlyBMoves;
    return this.bodyB.isDynamic ? JointKind.BothMove : JointKind.OnlyAMoves;
  }
}

/** Four joints of one kind that share no dynamic body. */
@value
export class SpringJointQuad {
  a: SpringJoint;
  b: SpringJoint;
  c: SpringJoint;
  d: SpringJoint;
}
