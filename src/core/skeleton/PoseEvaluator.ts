import { WORD_BYTES } from "../../wasm/Kernel.js";
import { Span } from "../../wasm/Span.js";
import { type KernelSkeleton, MATRIX_WORDS, type PoseLayer } from "./KernelSkeleton.js";
import type { MorphWeights } from "./MorphWeights.js";

/** What places a skeleton's simulated bones. */
export interface PoseComposer {
  /** Writes the simulated bones into the skeleton's `shown` layer. */
  compose(): void;
}

/**
 * Turns a frame's local transforms into model-space matrices, lazily: it works only when something has changed.
 *
 * The matrices lie in the kernel, whose memory no one may keep a view of, since growth detaches it. So whoever wants an
 * array to keep, or to write to, gets a copy. That copy is kept up to date only once it has been asked for.
 */
export class PoseEvaluator {
  /** The layer that is being worked out: `animated` from `begin` on, and `shown` from `includePhysics` on. */
  layer: PoseLayer = "animated";
  /** Whether `matrices` has been asked for. */
  isShared = false;
  /** A count that rises with each evaluation. */
  version = 0;
  /** The IK switches that the pose began with. */
  readonly ikSolverStates: Uint8Array;
  private readonly copy: Float32Array;
  private readonly skeleton: KernelSkeleton;
  private readonly morphs: MorphWeights;
  private readonly physics: PoseComposer | undefined;
  private readonly skinning = new Span<Float32Array>();
  /** The layer that was last evaluated. */
  private evaluatedLayer: PoseLayer = "animated";
  private isDirty = false;
  private isAmended = false;
  /** Whether the `shown` layer is due, and has been put off until something reads it. */
  private isDeferred = false;

  constructor(skeleton: KernelSkeleton, morphs: MorphWeights, physics: PoseComposer | undefined, copy: Float32Array) {
    this.ikSolverStates = new Uint8Array(skeleton.ikWeights.length);
    this.copy = copy;
    this.skeleton = skeleton;
    this.morphs = morphs;
    this.physics = physics;
  }

  /** The copy of the matrices that were last evaluated. What is written to it is drawn, until the next evaluation. */
  get matrices(): Float32Array {
    this.share();
    return this.copy;
  }

  /** Keeps the copy up to date from now on. */
  share(): void {
    if (!this.isShared) this.copy.set(this.peek());
    this.isShared = true;
  }

  /** Returns what `matrices` would hold, to be read before the next call into the kernel. */
  peek(): Float32Array {
    this.catchUp();
    return this.isShared ? this.copy : this.skeleton.matrices(this.evaluatedLayer);
  }

  /** Starts a frame's pose from the input pose, which drops the last frame's overrides. */
  begin(ikSolverStates: Uint8Array): void {
    const { kernel, pointer, ikWeights } = this.skeleton;
    for (let i = 0; i < ikWeights.length; i++) {
      this.ikSolverStates[i] = ikSolverStates[i];
      const weight = ikSolverStates[i] ? 1 : 0;
      if (ikWeights[i] !== weight) this.skeleton.setIkWeight(i, weight);
    }
    kernel.exports.beginPose(pointer);
    this.layer = "animated";
    this.isDirty = true;
    this.isDeferred = false;
  }

  /** Takes `matrices`, with whatever the app has written to them, for the `animated` layer. */
  readBackMatrices(): void {
    const skeleton = this.skeleton;
    skeleton.matrices("animated").set(this.copy);
    skeleton.kernel.exports.noteMatricesWritten(skeleton.pointer);
  }

  /**
   * Moves on to the `shown` layer, so that each evaluation also places the simulated bones.
   *
   * @param awaitsHooks Whether hooks are about to change the pose. Physics is then placed before them only if they look.
   */
  includePhysics(awaitsHooks: boolean): void {
    this.layer = "shown";
    this.isDirty = true;
    this.isDeferred = true;
    if (!awaitsHooks || this.isShared) this.evaluate();
  }

  /** Makes the evaluation that `includePhysics` has put off, if there is one. */
  catchUp(): void {
    if (this.isDeferred) this.evaluate();
  }

  /** Notes that a local transform has been overridden. */
  invalidate(): void {
    this.isDirty = true;
  }

  /** Like `invalidate`, for a `shown` layer whose physics still holds. If the override reaches none of that, it stays. */
  amend(): void {
    this.isAmended = true;
  }

  /** Brings the matrices up to date: bone morphs, hierarchy, append and IK, and physics in the `shown` layer. */
  evaluate(): void {
    const isDirty = this.isDirty || this.morphs.areBonesDirty;
    if (!isDirty && !this.isAmended) return;
    const skeleton = this.skeleton;
    const { exports } = skeleton.kernel;
    if (this.morphs.areBonesDirty) this.morphs.applyToBones();
    this.isDirty = this.isAmended = this.isDeferred = false;
    this.evaluatedLayer = this.layer;
    this.version++;
    if (this.layer === "animated") {
      exports.solvePose(skeleton.pointer);
    } else if (isDirty || !skeleton.amendPose()) {
      exports.showPose(skeleton.pointer);
      this.physics?.compose();
      exports.finishPose(skeleton.pointer);
    }
    if (this.isShared) this.copy.set(skeleton.matrices(this.layer));
  }

  /** Evaluates as much as is needed to read a bone and those above it, and returns the layer to read them in. */
  evaluateUpTo(bone: number): PoseLayer {
    const skeleton = this.skeleton;
    if (!this.isDeferred || this.morphs.areBonesDirty || skeleton.hangsOnPhysics(bone)) {
      this.evaluate();
      return this.layer;
    }
    skeleton.kernel.exports.solvePose(skeleton.pointer);
    return "animated";
  }

  /** Evaluates one bone from its input and its parent's matrix in `matrices`. Its children stay where they are. */
  evaluateBone(bone: number, solvesIk: boolean): void {
    const { matrices } = this;
    const skeleton = this.skeleton;
    skeleton.matrices(this.layer).set(matrices);
    skeleton.kernel.exports.reevaluateBone(skeleton.pointer, this.layer === "shown", bone, solvesIk);
    matrices.set(skeleton.matrices(this.layer));
  }

  /** Returns each bone's matrix times the inverse of its rest pose, to be read before the next call into the kernel. */
  skinningMatrices(): Float32Array {
    this.catchUp();
    const { kernel, pointer, def } = this.skeleton;
    const { exports } = kernel;
    const source = this.isShared ? exports.reserveSkinningMatrices(pointer) : 0;
    if (source) kernel.floats.set(this.copy, source / WORD_BYTES);
    const start = exports.writeSkinningMatrices(pointer, this.evaluatedLayer === "shown", this.isShared) / WORD_BYTES;
    return this.skinning.of(kernel.floats, start, def.bones.length * MATRIX_WORDS);
  }
}
