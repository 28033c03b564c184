// Never run: `npm run typecheck` proves with this file that babylon-mmd's own types accept the runtime and its models.
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { MmdAnimation } from "babylon-mmd/esm/Loader/Animation/mmdAnimation.js";
import type { MmdModelAnimationContainer } from "babylon-mmd/esm/Loader/Animation/mmdModelAnimationContainer.js";
import type { MmdCompositeAnimation } from "babylon-mmd/esm/Runtime/Animation/mmdCompositeAnimation.js";
import "babylon-mmd/esm/Runtime/Animation/mmdCompositeRuntimeModelAnimation.js";
import "babylon-mmd/esm/Runtime/Animation/mmdRuntimeModelAnimationContainer.js";
import type { IMmdRuntime } from "babylon-mmd/esm/Runtime/IMmdRuntime.js";
import type { MmdCamera } from "babylon-mmd/esm/Runtime/mmdCamera.js";
import { MmdStandardMaterialProxy } from "babylon-mmd/esm/Runtime/mmdStandardMaterialProxy.js";
import type { MmdWasmAnimation } from "babylon-mmd/esm/Runtime/Optimized/Animation/mmdWasmAnimation.js";
import { HumanoidMmd } from "babylon-mmd/esm/Runtime/Util/humanoidMmd.js";
import { MmdPlayerControl } from "babylon-mmd/esm/Runtime/Util/mmdPlayerControl.js";
import type { MmdWorkerModel, MmdWorkerRuntime } from "../../src/entries/index.js";

declare const scene: Scene;
declare const mesh: Mesh;
declare const camera: MmdCamera;
declare const runtime: MmdWorkerRuntime;
declare const container: MmdModelAnimationContainer;
declare const animation: MmdAnimation | MmdWasmAnimation | MmdCompositeAnimation | MmdModelAnimationContainer;

void (runtime satisfies IMmdRuntime);
new MmdPlayerControl(scene, runtime);
void (new HumanoidMmd().createMmdModelFromHumanoid(runtime, mesh, [mesh]) satisfies MmdWorkerModel);
runtime.addAnimatable(camera);
const model = runtime.createMmdModel(mesh, { materialProxyConstructor: MmdStandardMaterialProxy });
model.setRuntimeAnimation(model.createRuntimeAnimation(animation));
container.createAnimationGroup(model, runtime);
