// Babylon without a screen, and models and motions loaded into it through babylon-mmd's own loaders.
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { EncodeArrayBufferToBase64 } from "@babylonjs/core/Misc/stringTools.js";
import { Scene } from "@babylonjs/core/scene.js";
import type { MmdAnimation } from "babylon-mmd/esm/Loader/Animation/mmdAnimation.js";
import "babylon-mmd/esm/Loader/Optimized/bpmxLoader.js";
import "babylon-mmd/esm/Loader/pmdLoader.js";
import { PmxLoader } from "babylon-mmd/esm/Loader/pmxLoader.js";
import { VmdLoader } from "babylon-mmd/esm/Loader/vmdLoader.js";

/** The length of a frame at 60 Hz (ms). */
export const FRAME = 1000 / 60;

// Every engine would otherwise print a banner.
Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;

export interface Headless {
  readonly scene: Scene;
  /** What the engine reports as the length of each frame (ms). */
  readonly clock: { deltaTime: number };
}

export function createHeadless(): Headless {
  const engine = new NullEngine();
  const clock = { deltaTime: FRAME };
  engine.getDeltaTime = () => clock.deltaTime;
  const scene = new Scene(engine);
  new FreeCamera("camera", new Vector3(0, 16, -30), scene);
  return { scene, clock };
}

/** Loads a model without its materials, and returns the root mesh. */
export async function loadModel(scene: Scene, bytes: Uint8Array, extension = ".pmx"): Promise<Mesh> {
  // The loaders read a view's whole buffer.
  const source = loadersTakeBytes(scene) ? new Uint8Array(bytes) : `data:;base64,${EncodeArrayBufferToBase64(bytes)}`;
  const container = await LoadAssetContainerAsync(source, scene, {
    pluginExtension: extension,
    pluginOptions: { mmdmodel: { materialBuilder: null } },
  });
  container.addAllToScene();
  return container.meshes[0] as Mesh;
}

/** Whether babylon-mmd's loaders take bytes. Older ones take anything but a `File` for a URL, and throw. */
function loadersTakeBytes(scene: Scene): boolean {
  try {
    new PmxLoader().loadFile(scene, new Uint8Array(0), "", () => undefined);
    return true;
  } catch {
    return false;
  }
}

export function loadMotion(scene: Scene, bytes: Uint8Array): Promise<MmdAnimation> {
  return new VmdLoader(scene).loadFromBufferAsync("motion", new Uint8Array(bytes).buffer);
}
