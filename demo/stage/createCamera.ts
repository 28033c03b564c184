import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** The vertical field of view (rad). */
const FIELD_OF_VIEW = 0.5;
/** In a view of less width than this to its height, the field widens to keep outstretched arms in. */
const NARROWEST_ASPECT = 0.75;

/** From the camera to a lone dancer. */
const DISTANCE = 52;
/** How steeply (rad) the camera looks down on a lone dancer, and how much more for each unit of a crowd's depth. */
const TILT = { lone: 0.06, perDepth: 0.009 };
/** How far a dancer's arms reach to either side. */
const REACH = 8;
/** In a wider view than this, the sides are under the panels. */
const WIDEST_ASPECT = 0.85;

/** A camera that orbits the dancer, starting in front of her. */
export function createCamera(scene: Scene): ArcRotateCamera {
  const camera = new ArcRotateCamera(
    "camera",
    -Math.PI / 2,
    Math.PI / 2 - TILT.lone,
    DISTANCE,
    new Vector3(0, 9.2, 0),
    scene,
  );
  camera.maxZ = 1000;
  camera.lowerRadiusLimit = 6;
  camera.upperRadiusLimit = 200;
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

/** Draws back and up until dancers at these places are all in view from the front. */
export function frameDancers(camera: ArcRotateCamera, places: readonly (readonly [x: number, z: number])[]): void {
  const spread = Math.tan(camera.fov / 2) * Math.min(WIDEST_ASPECT, camera.getEngine().getAspectRatio(camera));
  camera.beta = Math.PI / 2 - TILT.lone - TILT.perDepth * Math.max(...places.map(([, z]) => z));
  camera.radius = Math.max(DISTANCE, ...places.map(([x, z]) => (Math.abs(x) + REACH) / spread - z));
}
