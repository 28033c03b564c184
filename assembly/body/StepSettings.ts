import { Vec3 } from "../math/vec3";
import { BulletProfile } from "./BulletProfile";

/** The settings that all of a world's solvers step by. */
@shared
@unmanaged
export class StepSettings {
  /** The acceleration of gravity (units/s²). */
  gravity: Vec3;
  /** The length of a step (s). */
  timeStep: f32;
  /** How many times a step visits each rigid constraint. The solvers read it as `passes` and as `substeps`. */
  iterations: i32;
  /** The length of a metre in the world's units. Tolerances that are given in metres are multiplied by it. */
  meter: f32;
  /** The version of Bullet that the Bullet solver follows. It must not change once the world has a collider. */
  profile: BulletProfile;

  /**
   * The Bullet solver's passes over its rows in a step. The count also sets how hard springs brake: see SpringAxis.ts.
   */
  @inline get passes(): i32 {
    return this.iterations;
  }

  /** The soft-step solver's substeps in a step, for a body that asks for no number of its own. */
  @inline get substeps(): i32 {
    return this.iterations;
  }
}
