import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { MorphTargetManager } from "@babylonjs/core/Morph/morphTargetManager.js";
import { Scene } from "@babylonjs/core/scene.js";
import { VmdLoader } from "babylon-mmd/esm/Loader/vmdLoader.js";
import { Gaze, MmdWorkerRuntime } from "yuremono";
import { loadPmx } from "./load.js";

const COLUMNS = 16;
const WHITE_THEN_BLACK = Uint8Array.of(255, 255, 255, 255, 0, 0, 0, 255);

let engine;

/**
 * Draws a model on one row of pixels, each a unit square from x = 0 on. For each step it sets some morphs, renders one
 * frame, and tells which pixels are white and which morphs have weight.
 */
globalThis.drawMorphs = async ({ pmx, vmd, inTexture, setBy, steps, isFrozen, blinks }) => {
  engine ??= new Engine(
    Object.assign(globalThis.document.createElement("canvas"), { width: COLUMNS, height: 1 }),
    false,
  );
  // Otherwise a shader is ready only after a wait, of no fixed length.
  engine.getCaps().parallelShaderCompile = undefined;
  engine.getDeltaTime = () => 100;
  MorphTargetManager.EnableTextureStorage = inTexture;
  Logger.ClearLogCache();

  const scene = new Scene(engine);
  scene.clearColor.set(0, 0, 0, 1);
  const camera = new FreeCamera("camera", new Vector3(0, 0, -10), scene);
  const view = { orthoLeft: 0, orthoRight: COLUMNS, orthoBottom: 0, orthoTop: 1 };
  Object.assign(camera, view, { mode: FreeCamera.ORTHOGRAPHIC_CAMERA });
  const material = Object.assign(new StandardMaterial("flat", scene), {
    disableLighting: true,
    backFaceCulling: false,
  });
  material.emissiveTexture = RawTexture.CreateRGBATexture(WHITE_THEN_BLACK, 2, 1, scene, false);

  const container = await loadPmx(pmx, scene);
  container.addAllToScene();
  const [root] = container.meshes;
  for (const mesh of root.metadata.meshes) Object.assign(mesh, { material, alwaysSelectAsActiveMesh: true });
  const runtime = await MmdWorkerRuntime.create(scene, { threading: "inline" });
  runtime.register(scene);
  const model = runtime.createMmdModel(root, { buildPhysics: false });
  if (vmd) {
    const motion = await new VmdLoader(scene).loadFromBufferAsync("motion", Uint8Array.from(vmd).buffer);
    model.setRuntimeAnimation(model.createRuntimeAnimation(motion));
    await runtime.playAnimation();
  }
  if (blinks) new Gaze(model, { blinks, seed: 1, bones: { head: model.runtimeBones[0] } });
  await scene.whenReadyAsync();
  // If Babylon 8 found the first shader in its cache, it would wait for an import before it compiled the second.
  material._shadersLoaded = true;
  // A frozen material keeps the shader of its next frame.
  if (isFrozen) material.freeze();
  scene.render();

  const weights = {};
  const setAll = (owner) => Object.entries(weights).forEach(([name, weight]) => owner.setMorphWeight(name, weight));
  if (setBy === "a pose hook") model.addPoseHook(setAll);
  if (setBy === "a post-swap hook") model.addPostSwapHook(setAll);
  const frames = [];
  for (const step of steps) {
    Object.assign(weights, step);
    if (setBy === "the app") setAll(model.morph);
    if (setBy === "influence")
      for (const [name, weight] of Object.entries(step)) model.morph.morphs[name].elements[0].influence = weight;
    scene.render();
    const pixels = await engine.readPixels(0, 0, COLUMNS, 1);
    const white = [...Array(COLUMNS).keys()].filter((x) => pixels[4 * x] > 127);
    frames.push({ white, weights: [...model.morph.getMorphWeights()] });
  }
  const modes = root.metadata.meshes.map(({ morphTargetManager }) => morphTargetManager.isUsingTextureForTargets);
  scene.dispose();
  return { frames, modes, errors: Logger.errorsCount };
};
