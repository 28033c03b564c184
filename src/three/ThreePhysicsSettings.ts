import { Vector3 } from "three";
import { PhysicsSettings } from "../core/PhysicsSettings.js";

/** `runtime.physics`: what all of a runtime's worlds share. */
export class ThreePhysicsSettings extends PhysicsSettings {
  /** Returns the gravity, in `result` if that is given. */
  getGravity(result = new Vector3()): Vector3 {
    return result.fromArray(this.world.gravity);
  }
}
