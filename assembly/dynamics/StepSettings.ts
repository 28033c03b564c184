import { Vec3 } from "../math/vec3";

@value
export class StepSettings {
  /** Units per second squared. */
  gravity: Vec3;
  /** Seconds. */
  timeStep: f32;
  /** Solver passes in a step. It also sets how hard springs brake: see JointAxis. */
  iterations: i32;
}
