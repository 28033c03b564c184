import type { MmdWorkerModel, MmdWorkerRuntime } from "yuremono";
import type { Runner } from "./Runner.js";

export function yuremonoRunner(runtime: MmdWorkerRuntime): Runner<MmdWorkerModel> {
  return {
    runtime,
    createModel(root, motion) {
      const model = runtime.createMmdModel(root, { trimMetadata: false });
      // A motion's keys would otherwise rewrite rigidBodyStates, which here belongs to the physics switch.
      model.setRuntimeAnimation(model.createRuntimeAnimation(motion, undefined, { physicsSwitches: false }));
      return model;
    },
    // Inline, the solver's time is part of the main thread's.
    workerTime: () => (runtime.threading === "inline" ? undefined : runtime.statistics.solverTime),
  };
}
