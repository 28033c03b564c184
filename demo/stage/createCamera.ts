import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** The vertical field of view (rad). */
const FIELD_OF_VIEW = 0.5;
/** In a view of less width than this to its height, the field widens to keep outstretched arms in. */
const NARROWEST_ASPECT = 0.75;

/** A camera that orbits the dancer, starting in front of her. */
export function createCamera(scene: Scene): ArcRotateCamera {
  const camera = new ArcRotateCamera("camera", 0, 0, 1, new Vector3(0, 10.4, 0), scene);
  camera.setPosition(new Vector3(0, 12.6, -45));
  camera.maxZ = 1000;
  camera.lowerRadiusLimit = 6;
  camera.upperRadiusLimit = 150;
  camera.upperBetaLimit = 0.53 * Math.PI;
  camera.wheelDeltaPercentage = 0.01;
  camera.useNaturalPinchZoom = true;
  camera.panningSensibility = 250;
  camera.attachControl();

  const engine = scene.getEngine();
  const fit = (): void => {
    const widening = Math.max(1, NARROWEST_ASPECT / engine.getAspectRatio(camera));
    camera.fov = 2 * Math.atan(Math.tan(FIELD_OF_VIEW / 2) * widening);
  };
  fit();
  engine.onResizeObservable.add(fit);
  return camera;
}
