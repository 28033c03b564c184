import type { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Model } from "../../core/frame/Model.js";
import type { ModelHost } from "../../core/frame/ModelHost.js";
import type { InputPose } from "../../core/skeleton/InputPose.js";
import type { MorphWeights } from "../../core/skeleton/MorphWeights.js";
import type { PoseEvaluator } from "../../core/skeleton/PoseEvaluator.js";
import { MATRIX_WORDS } from "../../core/skeleton/KernelSkeleton.js";
import type { SavedBone } from "../../core/frame/savedModel.js";
import { bodiesOfLegacyGroups } from "../animation/physicsSwitches.js";
import { isWorldMatrixCurrent, markSkeletonDirty } from "../privates.js";
import type { ModelPlan } from "./creationOptions.js";
import { LinkedBones } from "./LinkedBones.js";
import { MorphController } from "./MorphController.js";
import { takeOverSkinning } from "./skinning.js";

/** Babylon's side of one model: its root mesh, its bones, its morph targets and its skinning. */
export class MeshHost implements ModelHost {
  readonly matrices: Float32Array;
  readonly readsMatricesOnDemand = true;
  readonly morph: MorphController;
  readonly linkedBones: LinkedBones;
  /** The meshes that are drawn, under the root. */
  readonly meshes: readonly Mesh[];
  /** Hears that the model is about to be destroyed. */
  onDispose: (() => void) | undefined;
  private readonly mesh: Mesh;
  private readonly weights: MorphWeights;
  /** The skeleton that the model has taken over, unless that is a stand-in, and the one in its metadata. */
  private readonly skeletons: readonly Skeleton[];
  private restoreSkinning: (() => void) | undefined;
  private stopFitting: (() => void) | undefined;
  private evaluator: PoseEvaluator | undefined;
  /** The evaluator's `version` when the skeleton was last marked dirty. */
  private drawnVersion = NaN;

  constructor(mesh: Mesh, { metadata, container, materialProxy }: ModelPlan, input: InputPose, morphs: MorphWeights) {
    this.matrices = new Float32Array(container.bones.length * MATRIX_WORDS);
    this.morph = new MorphController(metadata, materialProxy, morphs);
    this.linkedBones = new LinkedBones(input, container.bones);
    this.meshes = metadata.meshes;
    this.mesh = mesh;
    this.weights = morphs;
    this.skeletons = [...new Set([container, metadata.skeleton])].filter(isSkeleton);
  }

  /**
   * Makes the mesh skin from the model's pose, and trims its metadata. Call it once nothing in the model's making can fail.
   */
  takeOverMesh({ metadata, container, trimsMetadata }: ModelPlan, model: Model): void {
    this.restoreSkinning = takeOverSkinning(container, model);
    this.evaluator = model.evaluator;
    // Babylon would find the active morph targets only in the midst of a draw, after it has chosen the shader. This is
    // its last event before any draw.
    const beforeDraws = this.mesh.getScene().onBeforeRenderTargetsRenderObservable;
    const observer = beforeDraws.add(() => this.morph.fitShaders());
    this.stopFitting = () => beforeDraws.remove(observer);
    const { header, meshes, materials, skeleton } = metadata;
    if (trimsMetadata) this.mesh.metadata = { isTrimmedMmdSkinedModel: true, header, meshes, materials, skeleton };
  }

  readRoot(): ArrayLike<number> {
    // Babylon computes world matrices only as it draws, so this one is asked for afresh if anything may have moved it.
    const mesh = this.mesh;
    return (isWorldMatrixCurrent(mesh) ? mesh.worldMatrixFromCache : mesh.computeWorldMatrix(true)).m;
  }

  readBones(): void {
    this.linkedBones.readChanged();
  }

  readAfterPhysicsBones(): void {
    this.linkedBones.readAfterPhysics();
  }

  readRestPositions(bones: Int32Array): void {
    this.linkedBones.readRestPositions(bones);
  }

  findBodiesKeptOn(states: Uint8Array, isDynamic: (body: number) => boolean): number[] {
    const playing = this.mesh.getScene().animationGroups.filter(({ isStarted }) => isStarted);
    return bodiesOfLegacyGroups(playing, states, isDynamic);
  }

  writeMorphs(): void {
    if (this.weights.hasChanges) this.morph.applyChanges();
  }

  /** Makes Babylon ask for the skinning matrices as it next draws, unless it has them: see `takeOverSkinning`. */
  writePose(): void {
    const evaluator = this.evaluator;
    if (!evaluator || (!evaluator.isShared && evaluator.version === this.drawnVersion)) return;
    for (let i = 0; i < this.skeletons.length; i++) markSkeletonDirty(this.skeletons[i]);
    this.drawnVersion = evaluator.version;
  }

  saveBones(): SavedBone[] {
    return this.linkedBones.save();
  }

  restoreBones(saved: readonly SavedBone[]): void {
    this.linkedBones.restore(saved);
  }

  dispose(): void {
    this.onDispose?.();
    this.linkedBones.dispose();
    this.stopFitting?.();
    this.restoreSkinning?.();
    this.skeletons.forEach(markSkeletonDirty);
    const mesh = this.mesh;
    if (mesh.metadata && "isTrimmedMmdSkinedModel" in mesh.metadata) mesh.metadata = null;
  }
}

function isSkeleton(container: object | null): container is Skeleton {
  return !!container && "getTransformMatrices" in container;
}
