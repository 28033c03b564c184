import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { MmdAnimation } from "babylon-mmd/esm/Loader/Animation/mmdAnimation.js";
import type { DancingModel, Runner } from "../runtimes/Runner.js";
import { MODEL_RENDERING_GROUP, type Stage } from "../stage/createStage.js";
import type { Place } from "./formation.js";

/** A loaded model, which one runtime at a time may move. It owns the assets that it is made from. */
export class Dancer {
  readonly #assets: AssetContainer;
  readonly #root: Mesh;
  #role: { runner: Runner; model: DancingModel } | undefined;

  constructor(assets: AssetContainer) {
    this.#assets = assets;
    this.#root = assets.meshes[0] as Mesh;
    for (const mesh of assets.meshes) {
      mesh.renderingGroupId = MODEL_RENDERING_GROUP;
      // A mesh's bounds stay where it was loaded, wherever the dance takes it.
      mesh.alwaysSelectAsActiveMesh = true;
    }
  }

  enter({ shadows }: Stage): void {
    this.#assets.addAllToScene();
    shadows.addShadowCaster(this.#root);
  }

  dance(runner: Runner, motion: MmdAnimation, [x, z]: Place): void {
    this.#root.position.set(x, 0, z);
    this.#root.computeWorldMatrix(true);
    this.#role = { runner, model: runner.createModel(this.#root, motion) };
  }

  /** Hands the mesh back as it was loaded. */
  stop(): void {
    if (!this.#role) return;
    const { runner, model } = this.#role;
    this.#role = undefined;
    // A runtime would keep this motion's length for a pose, which has none.
    model.setRuntimeAnimation(null);
    model.morph.resetMorphWeights();
    model.morph.update();
    runner.runtime.destroyMmdModel(model);
  }

  dispose(): void {
    this.stop();
    this.#assets.dispose();
  }
}
