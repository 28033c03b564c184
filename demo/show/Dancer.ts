import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { MmdAnimation } from "babylon-mmd/esm/Loader/Animation/mmdAnimation.js";
import type { MmdWorkerModel, MmdWorkerRuntime } from "yuremono";
import type { LoadedModel } from "../files/loadModel.js";
import { MODEL_RENDERING_GROUP, type Stage } from "../stage/createStage.js";

/** A model on the stage. It owns the assets that it is made from. */
export class Dancer {
  readonly name: string;
  readonly model: MmdWorkerModel;
  /** Tells while the model is still alive. */
  readonly onDispose = new Observable<void>();
  readonly #runtime: MmdWorkerRuntime;
  readonly #assets: AssetContainer;

  constructor({ name, assets }: LoadedModel, stage: Stage, runtime: MmdWorkerRuntime) {
    const root = assets.meshes[0] as Mesh;
    try {
      this.model = runtime.createMmdModel(root);
    } catch (error) {
      assets.dispose();
      throw error;
    }
    this.name = name;
    this.#runtime = runtime;
    this.#assets = assets;

    assets.addAllToScene();
    for (const mesh of assets.meshes) {
      mesh.renderingGroupId = MODEL_RENDERING_GROUP;
      // A mesh's bounds stay where it was loaded, wherever the dance takes it.
      mesh.alwaysSelectAsActiveMesh = true;
    }
    stage.shadows.addShadowCaster(root);
  }

  dance(motion: MmdAnimation): void {
    const { model } = this;
    // A motion's keys would otherwise rewrite rigidBodyStates, which here belongs to the physics switch.
    const handle = model.createRuntimeAnimation(motion, undefined, { physicsSwitches: false });
    for (const old of model.runtimeAnimations.keys()) if (old !== handle) model.destroyRuntimeAnimation(old);
    model.morph.resetMorphWeights();
    model.ikSolverStates.fill(1);
    model.setRuntimeAnimation(handle);
    model.initializePhysics();
  }

  dispose(): void {
    this.onDispose.notifyObservers();
    this.#runtime.destroyMmdModel(this.model);
    this.#assets.dispose();
  }
}
