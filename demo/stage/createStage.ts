import type { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import type { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { SdefInjector } from "babylon-mmd/esm/Loader/sdefInjector.js";
import { createCamera } from "./createCamera.js";
import { createGround } from "./createGround.js";
import { createShadows } from "./createShadows.js";

/** Device pixels to a CSS pixel. More than this costs a phone dearly, and cannot be seen. */
const MAX_PIXEL_RATIO = 2;

/** Models are drawn in this group, after the ground, which would otherwise eat into the outlines of their feet. */
export const MODEL_RENDERING_GROUP = 1;

/** All that is there before a model is. Lengths are MMD units, of which a person is about 20 tall. */
export interface Stage {
  readonly engine: Engine;
  readonly scene: Scene;
  readonly camera: ArcRotateCamera;
  readonly shadows: ShadowGenerator;
}

export function createStage(canvas: HTMLCanvasElement): Stage {
  const engine = new Engine(canvas, true, { adaptToDeviceRatio: true, limitDeviceRatio: MAX_PIXEL_RATIO });
  SdefInjector.OverrideEngineCreateEffect(engine);
  new ResizeObserver(() => engine.resize()).observe(canvas);

  const scene = new Scene(engine);
  // The backdrop is the page's own gradient.
  scene.clearColor = new Color4(0, 0, 0, 0);
  // MMD's materials are made for this much.
  scene.ambientColor = new Color3(0.5, 0.5, 0.5);
  scene.setRenderingAutoClearDepthStencil(MODEL_RENDERING_GROUP, false);

  const light = new DirectionalLight("sun", new Vector3(0.45, -0.6, 1), scene);
  createGround(scene);
  return { engine, scene, camera: createCamera(scene), shadows: createShadows(light) };
}
