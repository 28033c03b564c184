import type { MorphWeights } from "./MorphWeights.js";
import type { PoseLayer, KernelSkeleton } from "./KernelSkeleton.js";

/** What places a skeleton's simulated bones. */
export interface PoseComposer {
  /** Writes the simulated bones into the skeleton's `shown` layer. */
  compose(): void;
}

/** Turns a frame's local transforms into model-space matrices, lazily: it works only when something has changed. */
export class PoseEvaluator {
  /**
   * The host's copy of the present layer. It is a copy, because growing the kernel's memory detaches any view of it.
   */
  readonly matrices: Float32Array;
  readonly #skeleton: KernelSkeleton;
  readonly #morphs: MorphWeights;
  readonly #physics: PoseComposer | undefined;
  #layer: PoseLayer = "animated";
  #isDirty = false;

  constructor(
    skeleton: KernelSkeleton,
    morphs: MorphWeights,
    physics: PoseComposer | undefined,
    matrices: Float32Array,
  ) {
    this.matrices = matrices;
    this.#skeleton = skeleton;
    this.#morphs = morphs;
    this.#physics = physics;
  }

  /** The layer that `matrices` mirror: `animated` from `begin` on, and `shown` from `includePhysics` on. */
  get layer(): PoseLayer {
    return this.#layer;
  }

  /** Starts a frame's pose from the input pose, which drops the last frame's overrides. */
  begin(ikSolverStates: Uint8Array): void {
    const { kernel, pointer, ikChains } = this.#skeleton;
    for (let i = 0; i < ikChains.length; i++) kernel.exports.setIkWeight(ikChains[i], ikSolverStates[i] ? 1 : 0);
    kernel.exports.beginPose(pointer);
    this.#layer = "animated";
    this.#isDirty = true;
  }

  /** Takes `matrices`, with whatever the app has written to them, for the `animated` layer. */
  readBackMatrices(): void {
    this.#skeleton.matrices("animated").set(this.matrices);
  }

  /** Moves on to the `shown` layer, so that each evaluation also places the simulated bones. */
  includePhysics(): void {
    this.#layer = "shown";
    this.#isDirty = true;
  }

  /** Notes that a local transform has been overridden. */
  invalidate(): void {
    this.#isDirty = true;
  }

  /** Brings `matrices` up to date: bone morphs, hierarchy, append and IK, and physics in the `shown` layer. */
  evaluate(): void {
    if (!this.#morphs.applyToBones() && !this.#isDirty) return;
    const skeleton = this.#skeleton;
    const { exports } = skeleton.kernel;
    this.#isDirty = false;
    exports.solvePose(skeleton.pointer);
    if (this.#layer === "shown") {
      exports.showPose(skeleton.pointer);
      this.#physics?.compose();
      exports.finishPose(skeleton.pointer);
    }
    this.matrices.set(skeleton.matrices(this.#layer));
  }

  /** Evaluates one bone from its input and its parent's matrix in `matrices`. Its children stay where they are. */
  evaluateBone(bone: number, solvesIk: boolean): void {
    const skeleton = this.#skeleton;
    skeleton.matrices(this.#layer).set(this.matrices);
    skeleton.kernel.exports.reevaluateBone(skeleton.pointer, this.#layer === "shown", bone, solvesIk);
    this.matrices.set(skeleton.matrices(this.#layer));
  }
}
