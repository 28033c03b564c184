import type { SkinnedMesh } from "three";
import { BaseRuntime } from "../core/api/BaseRuntime.js";
import { RuntimeLog } from "../core/api/RuntimeLog.js";
import { Runtime, type RuntimeOptions } from "../core/Runtime.js";
import { unproxied } from "../support/reactivity.js";
import { readModel } from "./loaders/readModel.js";
import { MmdWorkerModel, type ModelOptions } from "./model/MmdWorkerModel.js";
import type { SkinnedMeshHost } from "./model/SkinnedMeshHost.js";
import { UpdateCalls } from "./moeru/UpdateCalls.js";
import { checkFree, isMoeruMmd, takeOverMmd } from "./moeru/takeOverMmd.js";
import { ThreePhysicsSettings } from "./ThreePhysicsSettings.js";
import type { ThreeTypes } from "./ThreeTypes.js";

/** What a loader gives: the mesh from three-stdlib's `MMDLoader`, or the `MMD` from @moeru/three-mmd's. */
export type ModelSource = SkinnedMesh | { readonly mesh: SkinnedMesh; readonly pmx: object };

/** An MMD runtime for three.js, whose physics runs in a worker and whose pose can be hooked. */
export class MmdWorkerRuntime extends BaseRuntime<ThreeTypes> {
  readonly physics: ThreePhysicsSettings;
  /** Hears of faults that a frame survives, such as a hook that throws. Each is also logged, once. */
  onError: ((error: Error) => void) | null = null;

  readonly #core: Runtime;
  readonly #updateCalls = new UpdateCalls((seconds) => this.#runFrame(seconds));

  private constructor(core: Runtime) {
    super(core);
    this.#core = core;
    this.physics = core.physics as ThreePhysicsSettings;
    (core.log as RuntimeLog).onFault = (error) => this.onError?.(error);
  }

  /** Loads the kernel, starts the first worker, and resolves to the runtime. */
  static async create(options: RuntimeOptions = {}): Promise<MmdWorkerRuntime> {
    const host = { log: new RuntimeLog(console, "The runtime's onError"), physics: new ThreePhysicsSettings() };
    return new MmdWorkerRuntime(await Runtime.start(options, host));
  }

  /**
   * Makes a model of what a loader has given. The runtime then solves its append, IK and physics. For an `MMD`, its own
   * `update` and `updateWithMixer` go on working, and run the runtime's frame.
   */
  createMmdModel(source: ModelSource, options: ModelOptions = {}): MmdWorkerModel {
    this.#core.checkAlive();
    const given = unproxied(source);
    const loaded = readModel(given);
    if (isMoeruMmd(given)) checkFree(given);
    const model = this.adopt(new MmdWorkerModel(loaded, options, this.#core));
    if (isMoeruMmd(given)) {
      const host = model.core.host as SkinnedMeshHost;
      host.onDispose = takeOverMmd(given, model, this, this.#updateCalls.join());
    }
    return model;
  }

  /**
   * Runs one frame: updates each model's `mixer`, reads the bones and morphs, and shows the final pose. It never waits
   * for the worker. Once the app has called it, the `update` of an `MMD` no longer runs a frame.
   *
   * @param seconds Since the last frame, as for `AnimationMixer.update`. One that is negative or not finite counts as 0.
   */
  update(seconds: number): void {
    this.#updateCalls.runsFrames = false;
    this.#runFrame(seconds);
  }

  /**
   * Runs one frame once the worker has caught up, with the same bits in every threading mode. It waits for hair to
   * settle after a reset, and drops no time. For export and tests, in place of `update`. Calls that overlap run one
   * after another.
   *
   * @param deltaTime The frame's length in milliseconds.
   */
  stepAsync(deltaTime: number): Promise<void> {
    return this.#core.stepAsync(deltaTime, () => this.#advanceMixers(deltaTime / 1000));
  }

  #runFrame(seconds: number): void {
    const core = this.#core;
    const length = seconds > 0 && seconds < Infinity ? seconds : 0;
    core.checkAlive();
    // A mixer's listener or a hook may dispose the runtime.
    this.#advanceMixers(length);
    if (!core.isDisposed) core.beforePhysics(1000 * length);
    if (!core.isDisposed) core.afterPhysics();
  }

  #advanceMixers(seconds: number): void {
    const { models } = this.#core.modelList;
    for (let i = 0; i < models.length; i++)
      if (!models[i].isDisposed) (models[i].host as SkinnedMeshHost).advanceMixer(seconds, models[i].isPaused);
  }
}
