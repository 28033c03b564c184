import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { DeepImmutable } from "@babylonjs/core/types.js";
import { PhysicsSettings, checkTimeStep } from "../core/PhysicsSettings.js";

/**
 * `runtime.physics`: what all of a runtime's worlds share. What babylon-mmd also has keeps its name, unit and default.
 */
export class BabylonPhysicsSettings extends PhysicsSettings {
  /** babylon-mmd's name for `timeStep`. */
  get fixedTimeStep(): number {
    return this.timeStep;
  }

  set fixedTimeStep(seconds: number) {
    this.timeStep = checkTimeStep("fixedTimeStep", seconds);
  }

  /** Sets the gravity, in model units per second squared, whatever the scale of a model's root. */
  override setGravity(gravity: DeepImmutable<Vector3>): void {
    super.setGravity(gravity);
  }

  /** Returns the gravity, in `result` if that is given. */
  getGravity(result = new Vector3()): Vector3 {
    return result.fromArray(this.world.gravity);
  }
}
