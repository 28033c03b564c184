import { Body } from "../bodies/Body";
import { Memory } from "../core/memory";
import { splat } from "../math/floats";
import { Transform } from "../math/Transform";
import { wrapAngle } from "../math/trig";
import { Vec3 } from "../math/vec3";

/** Limits and springs for three axes. An axis is locked where lower = upper, and free where lower > upper. */
@value
export class AxesDef {
  lower: Vec3;
  upper: Vec3;
  stiffness: Vec3;
}

/** What a six-axis spring joint is made from. */
@value
export class JointDef {
  /** The joint's frame in each body's. */
  frameA: Transform;
  frameB: Transform;
  linear: AxesDef;
  angular: AxesDef;
  /** Bullet's default. Without it, linear rows come first and always keep their lever arms. */
  usesFrameOffset: bool;
}

@unmanaged
export class Joint {
  def: JointDef;
  bodyA: Body;
  bodyB: Body;

  static create(bodyA: Body, bodyB: Body, def: JointDef): Joint {
    const joint = Memory.allocate<Joint>();
    joint.bodyA = bodyA;
    joint.bodyB = bodyB;
    joint.def = def;
    // Wrapping can leave lower above upper, which is why ±200° means a free axis.
    joint.def.angular.lower = wrapAngle(def.angular.lower);
    joint.def.angular.upper = wrapAngle(def.angular.upper);
    return joint;
  }

  /** A joint that does nothing, which fills the unused lanes of a batch. */
  static placeholder(body: Body): Joint {
    const joint = Memory.allocate<Joint>();
    joint.bodyA = joint.bodyB = body;
    joint.def.frameA = joint.def.frameB = Transform.identity();
    joint.def.linear.lower = joint.def.angular.lower = splat(1);
    return joint;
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
