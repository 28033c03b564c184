import type { Scene } from "@babylonjs/core/scene.js";
import { type MmdWorkerModel, MmdWorkerRuntime, type MmdWorkerRuntimeOptions } from "yuremono";
import { parsedFiles } from "../files/loadModel.js";
import type { Runner } from "./Runner.js";

export interface YuremonoRunner extends Runner<MmdWorkerModel> {
  readonly runtime: MmdWorkerRuntime;
}

export async function yuremonoRunner(scene: Scene, options: MmdWorkerRuntimeOptions): Promise<YuremonoRunner> {
  const runtime = await MmdWorkerRuntime.create(scene, options);
  return {
    runtime,
    createModel(root, motion) {
      const model = runtime.createMmdModel(root, { trimMetadata: false, pmx: parsedFiles.get(root) });
      // A motion's keys would otherwise rewrite rigidBodyStates, which here belongs to the physics switch.
      model.setRuntimeAnimation(model.createRuntimeAnimation(motion, undefined, { physicsSwitches: false }));
      return model;
    },
    setPhysics: (isOn) => runtime.models.forEach((model) => model.rigidBodyStates.fill(Number(isOn))),
    // Inline, the solver's time is part of the main thread's.
    workerTime: () => (runtime.threading === "inline" ? undefined : runtime.statistics.solverTime),
  };
}
