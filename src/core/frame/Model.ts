import type { Log } from "../../support/Log.js";
import { quote } from "../../support/text.js";
import type { Kernel } from "../../wasm/Kernel.js";
import type { KeyStore } from "../animation/KeyStore.js";
import { ClipList } from "../clips/ClipList.js";
import { HookList } from "../hooks/HookList.js";
import { PoseEditor } from "../hooks/PoseEditor.js";
import type { StatefulHook } from "../hooks/StatefulHook.js";
import { OutsideParents } from "../outside/OutsideParents.js";
import { MorphEffects } from "../morphs/MorphEffects.js";
import { ModelPhysics } from "../rig/ModelPhysics.js";
import type { RigWorlds } from "../rig/RigWorlds.js";
import { InputPose } from "../skeleton/InputPose.js";
import { MorphWeights } from "../skeleton/MorphWeights.js";
import { PoseEvaluator } from "../skeleton/PoseEvaluator.js";
import { Root } from "../skeleton/Root.js";
import { MATRIX_WORDS, KernelSkeleton } from "../skeleton/KernelSkeleton.js";
import type { ModelDef } from "./ModelDef.js";
import { ModelFrame, type ModelParts } from "./ModelFrame.js";
import type { ModelHost, ModelHostFactory } from "./ModelHost.js";
import type { Motion } from "./Timeline.js";

/** A model without a renderer. It owns the model's parts for its life, and its `frame` updates them. */
export class Model implements ModelParts {
  readonly name: string;
  readonly host: ModelHost;
  readonly skeleton: KernelSkeleton;
  readonly root = new Root();
  readonly input: InputPose;
  readonly morphs: MorphWeights;
  readonly evaluator: PoseEvaluator;
  readonly editor: PoseEditor;
  readonly physics: ModelPhysics | undefined;
  readonly poseHooks: HookList;
  readonly postSwapHooks: HookList;
  readonly ikSolverStates: Uint8Array;
  readonly rigidBodyStates: Uint8Array;
  readonly clips: ClipList;
  readonly frame: ModelFrame;
  readonly outsideParents: OutsideParents<Model> = new OutsideParents<Model>(this);
  /** The model's gazes, which add and remove themselves. */
  readonly gazes: StatefulHook[] = [];
  /** Whether the app has paused the model. A change takes effect with the next frame. */
  isPaused = false;
  /** Hears that the model's motion has been set, replaced or taken away. */
  onMotionChange: (() => void) | undefined;
  #motion: Motion | null = null;
  /** Whether one motion has replaced another, whose morphs and switches must not linger. */
  #needsStateReset = false;
  #isDisposed = false;

  constructor(
    def: ModelDef,
    createHost: ModelHostFactory,
    kernel: Kernel,
    rigWorlds: RigWorlds,
    log: Log,
    keys: KeyStore,
  ) {
    const skeleton = new KernelSkeleton(kernel, def.skeleton, def.simulatedBones);
    this.name = quote(def.name);
    this.skeleton = skeleton;
    this.input = new InputPose(skeleton);
    this.morphs = new MorphWeights(skeleton, def.morphNames);
    try {
      // The host runs the app's own code, which may throw, so physics comes last.
      this.host = createHost(this.input, this.morphs);
      this.root.update(this.host.readRoot());
      this.physics = def.physics && new ModelPhysics(def.physics, skeleton, this.root, rigWorlds, this.host);
    } catch (error) {
      skeleton.dispose();
      throw error;
    }
    const matrices = this.host.matrices.subarray(0, def.skeleton.bones.length * MATRIX_WORDS);
    this.evaluator = new PoseEvaluator(skeleton, this.morphs, this.physics, matrices);
    if (!this.host.readsMatricesOnDemand) this.evaluator.share();
    if (this.physics) this.physics.onPictureRead = () => this.evaluator.catchUp();
    this.editor = new PoseEditor(skeleton, this.root, this.morphs, this.evaluator);
    this.poseHooks = new HookList(`A pose hook of ${this.name}`, log);
    this.postSwapHooks = new HookList(`A post-swap hook of ${this.name}`, log);
    this.ikSolverStates = new Uint8Array(def.ikSwitchCount).fill(1);
    this.rigidBodyStates = new Uint8Array(def.physics?.bodyCount ?? 0).fill(1);
    this.clips = new ClipList(this, keys);
    if (def.morphEffects) {
      const effects = new MorphEffects(def.morphEffects, this.morphs, this.physics);
      this.postSwapHooks.add(({ deltaTime }) => effects.run(deltaTime), this.editor, { order: Infinity });
    }
    this.frame = new ModelFrame(this);
    // Both layers hold a pose from the start.
    this.frame.animate(null, 0);
    kernel.exports.showPose(skeleton.pointer);
  }

  get isDisposed(): boolean {
    return this.#isDisposed;
  }

  /** What the timeline plays on this model. A renderer that animates the bones itself leaves it null. */
  get motion(): Motion | null {
    return this.#motion;
  }

  set motion(motion: Motion | null) {
    if (this.#motion && motion) this.#needsStateReset = true;
    if (this.#motion || motion) this.onMotionChange?.();
    this.#motion = motion;
  }

  sampleMotion(frameTime: number): void {
    if (this.#needsStateReset) {
      this.#needsStateReset = false;
      this.morphs.reset();
      this.ikSolverStates.fill(1);
      this.rigidBodyStates.fill(1);
    }
    this.#motion?.sample(frameTime);
  }

  /** Has the next frame start the physics and the gazes afresh, so that nothing after it depends on the past. */
  restart(): void {
    this.physics?.requestRestart();
    this.clips.restart();
    for (const gaze of this.gazes) gaze.restart();
  }

  /** Returns the model's physics, or throws an error that says why it has none. */
  requirePhysics(): ModelPhysics {
    this.checkAlive();
    if (this.physics) return this.physics;
    throw new Error(`The model ${this.name} has no physics: it was created with buildPhysics: false.`);
  }

  checkAlive(): void {
    if (this.#isDisposed) throw new Error(`The model ${this.name} has been destroyed, or its runtime disposed.`);
  }

  /** Frees the model. A hook may call it in the middle of a frame. */
  dispose(): void {
    this.host.dispose();
    // An app may go on reading the matrices.
    this.evaluator.share();
    this.#isDisposed = true;
    this.frame.isActive = false;
    this.editor.close();
    this.poseHooks.clear();
    this.postSwapHooks.clear();
    this.clips.dispose();
    this.morphs.dispose();
    this.physics?.dispose();
    this.skeleton.dispose();
  }
}
