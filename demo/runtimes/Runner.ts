import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { MmdAnimation } from "babylon-mmd/esm/Loader/Animation/mmdAnimation.js";
import type { IMmdModel } from "babylon-mmd/esm/Runtime/IMmdModel.js";
import type { IMmdRuntime } from "babylon-mmd/esm/Runtime/IMmdRuntime.js";

export const RUNNER_NAMES = ["yuremono", "babylon-mmd"] as const;
export type RunnerName = (typeof RUNNER_NAMES)[number];

/** What the models of both runtimes have. */
export interface DancingModel extends IMmdModel {
  setRuntimeAnimation(handle: null): void;
}

/** An MMD runtime, and the little that differs from one to another. */
export interface Runner<Model extends DancingModel = DancingModel> {
  readonly runtime: IMmdRuntime<Model>;
  /** Makes a dancing model of a mesh, and leaves the mesh fit to be taken over by another runtime. */
  createModel(root: Mesh, motion: MmdAnimation): Model;
  /** Lets the bodies of the present models swing, or has them follow their bones, whatever the motion says. */
  setPhysics(isOn: boolean): void;
  /** The milliseconds that a worker spent on the last frame. Undefined if there is no worker. */
  workerTime(): number | undefined;
}
