import { Vec3 } from "../math/vec3";

@shared
@unmanaged
export class StepSettings {
  /** Units per second squared. */
  gravity: Vec3;
  /** Seconds. */
  timeStep: f32;
  /**
   * Tuned bodies take this many passes in a step, which also sets how hard their springs brake: see JointAxis.
   * Other bodies take this many substeps, unless they ask for another number.
   */
  iterations: i32;
  /** The length of a metre, which the tolerances follow. */
  meter: f32;
}
