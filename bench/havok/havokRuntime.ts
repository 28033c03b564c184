// This runtime is not in scenes/harness, which the command line ships, because Havok is only a development dependency.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import "@babylonjs/core/Physics/joinedPhysicsEngineComponent.js";
import "@babylonjs/core/Physics/v2/physicsEngineComponent.js";
import { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import { MmdPhysics } from "babylon-mmd/esm/Runtime/Physics/mmdPhysics.js";
import { loadPeerWasm } from "../../scenes/harness/runtimes.js";
import { loadHavokWasm } from "./loadHavokWasm.js";
import type { RuntimeFactory } from "../../scenes/harness/fixture.js";
import { startWasmRuntime } from "../../scenes/harness/startWasmRuntime.js";

export const HAVOK = "MmdWasmRuntime with Havok";

/** MMD's gravity (model units/s²). */
const GRAVITY = new Vector3(0, -98, 0);

let havok: ReturnType<typeof loadHavokWasm> | undefined;

/** `MmdWasmRuntime` with `MmdPhysics`. The scene takes one step a frame, where `scene.render()` would take it. */
export const havokRuntime: RuntimeFactory = async (scene) => {
  scene.enablePhysics(GRAVITY, new HavokPlugin(true, await (havok ??= loadHavokWasm())));
  return {
    ...startWasmRuntime(await loadPeerWasm(), scene, new MmdPhysics(scene)),
    stepScene: (milliseconds) => scene._advancePhysicsEngineStep(milliseconds),
  };
};
