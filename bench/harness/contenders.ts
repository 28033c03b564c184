// This runtime and babylon-mmd's, each set up as an app would, behind one interface.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { MmdAnimation } from "babylon-mmd/esm/Loader/Animation/mmdAnimation.js";
import "babylon-mmd/esm/Runtime/Animation/mmdRuntimeModelAnimation.js";
import type { IMmdModel } from "babylon-mmd/esm/Runtime/IMmdModel.js";
import type { IMmdRuntime } from "babylon-mmd/esm/Runtime/IMmdRuntime.js";
import { type IMmdModelCreationOptions, MmdRuntime } from "babylon-mmd/esm/Runtime/mmdRuntime.js";
import type { MmdRuntimeAnimationHandle } from "babylon-mmd/esm/Runtime/mmdRuntimeAnimationHandle.js";
import { MmdWasmAnimation } from "babylon-mmd/esm/Runtime/Optimized/Animation/mmdWasmAnimation.js";
import "babylon-mmd/esm/Runtime/Optimized/Animation/mmdWasmRuntimeModelAnimation.js";
import { MmdWasmInstanceTypeSPR } from "babylon-mmd/esm/Runtime/Optimized/InstanceType/singlePhysicsRelease.js";
import { GetMmdWasmInstance } from "babylon-mmd/esm/Runtime/Optimized/mmdWasmInstance.js";
import { MmdWasmRuntime } from "babylon-mmd/esm/Runtime/Optimized/mmdWasmRuntime.js";
import { MmdWasmPhysics } from "babylon-mmd/esm/Runtime/Optimized/Physics/mmdWasmPhysics.js";
import { initSync } from "babylon-mmd/esm/Runtime/Optimized/wasm/spr/index.js";
import { type MmdWorkerModel, MmdWorkerRuntime, type Threading } from "../../src/index.js";
import { type Headless, createHeadless, loadModel, loadMotion } from "./headless.js";
import { switchOldKeysOn, zeroNanRotations } from "./repairs.js";

export interface AnimatedModel extends IMmdModel {
  createRuntimeAnimation(animation: never): MmdRuntimeAnimationHandle;
  setRuntimeAnimation(handle: MmdRuntimeAnimationHandle): void;
}

export type Contender<Model extends AnimatedModel = AnimatedModel> = (scene: Scene) => Promise<{
  readonly runtime: IMmdRuntime<Model>;
  /** Turns a motion into the form that this runtime plays fastest. */
  readonly prepare?: (motion: MmdAnimation) => unknown;
}>;

export function yuremono(threading: Threading = "inline"): Contender<MmdWorkerModel> {
  return async (scene) => ({ runtime: await MmdWorkerRuntime.create(scene, { threading }) });
}

/** `MmdRuntime`, without physics. */
export const scriptRuntime: Contender = (scene) => Promise.resolve({ runtime: new MmdRuntime(scene) });

/** `MmdWasmRuntime`, with or without Bullet. */
export function wasmRuntime(hasPhysics: boolean): Contender {
  return async (scene) => {
    const path = createRequire(import.meta.url).resolve("babylon-mmd/esm/Runtime/Optimized/wasm/spr/index_bg.wasm");
    initSync({ module: readFileSync(path) });
    const wasm = await GetMmdWasmInstance(new MmdWasmInstanceTypeSPR(), 1);
    const runtime = new MmdWasmRuntime(wasm, scene, hasPhysics ? new MmdWasmPhysics(scene) : null);
    return { runtime, prepare: (motion) => new MmdWasmAnimation(motion, wasm, scene) };
  };
}

export interface Act {
  readonly model: Uint8Array;
  /** ".pmx" unless given. */
  readonly extension?: string;
  readonly motion?: Uint8Array;
  readonly options?: IMmdModelCreationOptions;
  /** Changes the mesh or its metadata before the model is created. */
  readonly arrange?: (mesh: Mesh) => void;
  /** Leaves both files as they are. See repairs.ts. */
  readonly unrepaired?: boolean;
}

export interface Dancer<Model extends AnimatedModel = AnimatedModel> extends Headless {
  readonly runtime: IMmdRuntime<Model>;
  readonly model: Model;
  readonly mesh: Mesh;
  /** One whole frame, without drawing. */
  readonly frame: () => void;
}

/** A model in a scene of its own, with its motion playing. */
export async function stage<Model extends AnimatedModel>(
  contender: Contender<Model>,
  act: Act,
): Promise<Dancer<Model>> {
  const { scene, clock } = createHeadless();
  const { runtime, prepare = (motion) => motion } = await contender(scene);
  const mesh = await loadModel(scene, act.model, act.extension);
  if (!act.unrepaired) zeroNanRotations(mesh);
  act.arrange?.(mesh);
  mesh.computeWorldMatrix(true);
  const model = runtime.createMmdModel(mesh, { trimMetadata: false, ...act.options });
  if (act.motion) {
    const motion = await loadMotion(scene, act.unrepaired ? act.motion : switchOldKeysOn(act.motion));
    model.setRuntimeAnimation(model.createRuntimeAnimation(prepare(motion) as never));
    await runtime.playAnimation();
  }
  const frame = (): void => {
    runtime.beforePhysics(clock.deltaTime);
    runtime.afterPhysics();
  };
  return { scene, clock, runtime, model, mesh, frame };
}
