import { Transform } from "../math/Transform";
import { Vec3 } from "../math/vec3";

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
  /** See solvers/bullet/JointExtras.ts. They are all zeros in a PMX 2.0 file. */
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
