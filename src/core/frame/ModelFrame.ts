import type { IMmdRuntimeBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeBone.js";
import { quote } from "../../support/text.js";
import type { HookList } from "../hooks/HookList.js";
import { type EditedFrame, PoseEditor } from "../hooks/PoseEditor.js";
import type { ModelPhysics } from "../rig/ModelPhysics.js";
import type { RigWorld } from "../rig/RigWorld.js";
import type { LinkedBones } from "../../babylon/model/LinkedBones.js";
import type { Root } from "../skeleton/Root.js";
import type { PoseLayer, Skeleton } from "../skeleton/Skeleton.js";
import { type SavedModel, fingerprintOf } from "../snapshot/saved.js";
import type { MorphController } from "../../babylon/model/MorphController.js";

export interface FrameParts {
  /** The model's name, quoted for messages. */
  readonly name: string;
  readonly readRoot: () => ArrayLike<number>;
  readonly skeleton: Skeleton;
  readonly root: Root;
  readonly linkedBones: LinkedBones;
  readonly morph: MorphController;
  readonly physics: ModelPhysics | undefined;
  readonly poseHooks: HookList;
  readonly postSwapHooks: HookList;
  readonly runtimeBones: readonly IMmdRuntimeBone[];
  /** The arrays that the app sees. They are copies, because growing the kernel's memory detaches its own. */
  readonly matrices: Float32Array;
  readonly ikSolverStates: Uint8Array;
  readonly rigidBodyStates: Uint8Array;
}

/** One model's part in the steps of a frame, which the runtime calls in order. */
export class ModelFrame implements EditedFrame {
  /** The model's name, quoted for messages. */
  readonly name: string;
  readonly skeleton: Skeleton;
  readonly root: Root;
  deltaTime = 0;
  isRunningHooks = false;
  readonly #parts: FrameParts;
  readonly #indices: ReadonlyMap<IMmdRuntimeBone, number>;
  readonly #pose = new PoseEditor(this);
  /** The layer that the app's matrices mirror: `animated` after step 1, and `shown` from step 3 on. */
  #layer: PoseLayer = "animated";
  /** An override has been set since that layer was solved. */
  #isStale = false;
  #isDisposed = false;
  /** Whether the app has paused the model, and whether it had when this frame began. */
  wantsPause = false;
  isPaused = false;
  /** The last frame drew the model at rest, so a frame in which nothing changes may leave it as it is. */
  #isSettled = false;
  /** The app has left the matrices alone since step 1. Known only while the model's stage sleeps. */
  #isUntouched = false;
  readonly #takenIkStates: Uint8Array;

  constructor(parts: FrameParts) {
    this.name = parts.name;
    this.skeleton = parts.skeleton;
    this.root = parts.root;
    this.#parts = parts;
    this.#takenIkStates = parts.ikSolverStates.slice();
    this.#indices = new Map(parts.runtimeBones.map((bone, index) => [bone, index]));
  }

  /** Opens a frame. A pause begins and ends only here, so that it never leaves a frame half done. */
  begin(): void {
    if (this.isPaused !== this.wantsPause) this.#parts.physics?.setPaused(this.wantsPause);
    this.isPaused = this.wantsPause;
  }

  /** Step 1, after sampling: takes the app's writes, runs the pose hooks, and solves hierarchy, append and IK. */
  animate(deltaTime: number): void {
    const { skeleton, linkedBones, morph, physics, poseHooks, postSwapHooks, ikSolverStates } = this.#parts;
    const { exports } = skeleton.kernel;
    this.deltaTime = deltaTime;
    morph.endOverrides();
    linkedBones.pullChanged();
    const hasSwitched = physics?.takeSwitches(this.#parts.rigidBodyStates);
    if (this.#isSettled && !hasSwitched && !this.#hasNews()) return;
    this.#isSettled = false;
    this.#takenIkStates.set(ikSolverStates);
    for (let i = 0; i < skeleton.chains.length; i++) exports.enableIkChain(skeleton.chains[i], ikSolverStates[i]);
    exports.beginPose(skeleton.pointer);
    this.#layer = "animated";
    this.#isStale = true;

    if (!poseHooks.isEmpty) this.root.update(this.#parts.readRoot());
    this.#run(poseHooks);
    if (this.#isDisposed) return;
    this.refresh();
    // A later hook may change a weight again, and a target that passes through zero is dear to Babylon.
    if (postSwapHooks.isEmpty) morph.update();
  }

  /** Between steps 1 and 3: reads what the app has changed meanwhile. */
  resume(): void {
    const { skeleton, matrices, physics, postSwapHooks } = this.#parts;
    if (this.#isSettled) this.#isSettled = areEqual(matrices, skeleton.matrices("shown"));
    if (this.#layer === "shown") this.animate(0);
    if (this.#isDisposed) return;
    if (physics || !postSwapHooks.isEmpty) this.root.update(this.#parts.readRoot());
    if (this.#isSettled) return;
    if (!postSwapHooks.isEmpty) physics?.stir();
    this.#parts.linkedBones.pullAfterPhysics();
    this.#isUntouched = !!physics?.rigWorld.isAsleep && areEqual(matrices, skeleton.matrices("animated"));
    skeleton.matrices("animated").set(matrices);
  }

  /** Step 3: places the simulated bones from the front buffer, and the bones that hang on them. */
  compose(): void {
    const isAsleep = !!this.#parts.physics?.rigWorld.isAsleep;
    if (this.#isSettled && isAsleep) return;
    this.#layer = "shown";
    this.#isStale = true;
    this.refresh();
    this.#isSettled = isAsleep && this.#isUntouched;
    this.#parts.linkedBones.hasNews = false;
  }

  /** Step 4: runs the post-swap hooks, and solves again what depends on their overrides. */
  runPostSwapHooks(): void {
    this.#run(this.#parts.postSwapHooks);
    if (!this.#isDisposed) this.refresh();
  }

  refresh(): PoseLayer {
    const { skeleton, morph, physics, matrices } = this.#parts;
    const { exports } = skeleton.kernel;
    if (!morph.updateBones() && !this.#isStale) return this.#layer;
    this.#isStale = false;
    exports.solvePose(skeleton.pointer);
    if (this.#layer === "shown") {
      exports.showPose(skeleton.pointer);
      physics?.compose();
      exports.finishPose(skeleton.pointer);
    }
    matrices.set(skeleton.matrices(this.#layer));
    return this.#layer;
  }

  upset(): void {
    this.#parts.physics?.rig.upset();
  }

  noteLeap(): void {
    this.#parts.physics?.rig.noteLeap();
  }

  noteOverride(): void {
    this.#isStale = true;
  }

  indexOf(bone: IMmdRuntimeBone): number {
    const index = this.#indices.get(bone);
    if (index !== undefined) return index;
    const given = typeof bone?.name === "string" ? `The bone ${quote(bone.name)}` : `A value of type ${typeof bone}`;
    throw new TypeError(`${given} is not one of this model's runtimeBones.`);
  }

  getMorphWeight(name: string): number {
    return this.#parts.morph.getMorphWeight(name);
  }

  overrideMorphWeight(name: string, weight: number): void {
    this.#parts.morph.overrideWeight(name, weight);
  }

  /** `RuntimeBone.updateWorldMatrix`. */
  reevaluate(bone: number, solvesIk: boolean): void {
    const { skeleton, linkedBones, matrices } = this.#parts;
    linkedBones.pull(bone);
    skeleton.matrices(this.#layer).set(matrices);
    skeleton.kernel.exports.reevaluateBone(skeleton.pointer, this.#layer === "shown", bone, solvesIk);
    matrices.set(skeleton.matrices(this.#layer));
  }

  /** Those that hold a rig of the model's. */
  get rigWorlds(): readonly RigWorld[] {
    return this.#parts.physics?.rigWorlds ?? [];
  }

  /** Its pose and switches, less what hooks have set. */
  save(allRigWorlds: readonly RigWorld[]): SavedModel {
    const { runtimeBones, linkedBones, morph, physics, ikSolverStates, rigidBodyStates } = this.#parts;
    return {
      fingerprint: fingerprintOf(runtimeBones.map(({ name }) => name)),
      stages: this.rigWorlds.map((rigWorld) => allRigWorlds.indexOf(rigWorld)),
      bones: linkedBones.save(),
      morphWeights: morph.saveWeights(),
      ikSolverStates: [...ikSolverStates],
      rigidBodyStates: [...rigidBodyStates],
      takenStates: [...(physics?.takenStates ?? [])],
    };
  }

  restore(saved: SavedModel): void {
    const { linkedBones, morph, physics, ikSolverStates, rigidBodyStates } = this.#parts;
    linkedBones.restore(saved.bones);
    saved.morphWeights.forEach((weight, index) => morph.setMorphWeightFromIndex(index, weight));
    morph.update();
    this.#isSettled = false;
    ikSolverStates.set(saved.ikSolverStates);
    rigidBodyStates.set(saved.rigidBodyStates);
    physics?.takenStates.set(saved.takenStates);
  }

  dispose(): void {
    const { skeleton, morph, physics, poseHooks, postSwapHooks } = this.#parts;
    this.#isDisposed = true;
    this.isRunningHooks = false;
    poseHooks.clear();
    postSwapHooks.clear();
    this.#parts.linkedBones.dispose();
    morph.dispose();
    physics?.dispose();
    skeleton.dispose();
  }

  /** Whether anything that a pose is made from has changed since the model settled. */
  #hasNews(): boolean {
    const { linkedBones, morph, poseHooks, postSwapHooks, ikSolverStates } = this.#parts;
    const hasHooks = !poseHooks.isEmpty || !postSwapHooks.isEmpty;
    return linkedBones.hasNews || hasHooks || morph.updateBones() || !areEqual(ikSolverStates, this.#takenIkStates);
  }

  #run(hooks: HookList): void {
    if (hooks.isEmpty) return;
    this.isRunningHooks = true;
    hooks.run(this.#pose);
    this.isRunningHooks = false;
  }
}

function areEqual(a: Float32Array | Uint8Array, b: Float32Array | Uint8Array): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
