// Every private member of Babylon or babylon-mmd that is used, with what it is relied on for.
// test/core/privates.test.ts tries each on the installed versions. This file imports only their types, so any entry may
// use it.
import type { Bone } from "@babylonjs/core/Bones/bone.js";
import type { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { MorphTargetManager } from "@babylonjs/core/Morph/morphTargetManager.js";
import type { IPlayer } from "babylon-mmd/esm/Runtime/Audio/IAudioPlayer.js";
import type { IMmdRuntimeModelAnimation } from "babylon-mmd/esm/Runtime/Animation/IMmdRuntimeAnimation.js";
import type { MmdMorphControllerBase } from "babylon-mmd/esm/Runtime/mmdMorphControllerBase.js";
import type { IMmdLinkedBoneContainer, IMmdRuntimeLinkedBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import { onFirstCall } from "../support/onFirstCall.js";

// Babylon's vectors and quaternions

/** Babylon raises `_isDirty` on every write to a vector or a quaternion. A `Bone` neither reads nor clears it. */
interface Flagged {
  _isDirty: boolean;
}

/** Whether a bone's vector or quaternion has been written since `clearWritten`. */
export function isWritten(value: Flagged): boolean {
  return value._isDirty;
}

/** Lowers the flag that `isWritten` reads. */
export function clearWritten(value: Flagged): void {
  value._isDirty = false;
}

// Babylon's matrices

/**
 * Makes matrices keep their elements side by side in one array. All their methods read them through `_m`. Returns the
 * function that moves them back.
 */
export function moveMatricesInto(matrices: readonly Matrix[], elements: Float32Array): () => void {
  const stored = matrices as unknown as readonly { _m: Float32Array | number[] }[];
  const owns = stored.map((matrix, i) => {
    const own = matrix._m;
    (matrix._m = elements.subarray(i * own.length, (i + 1) * own.length)).set(own);
    // It must not go on taking itself for the identity.
    matrices[i].markAsUpdated();
    return own;
  });
  return () =>
    stored.forEach((matrix, i) => {
      for (let k = 0; k < owns[i].length; k++) owns[i][k] = matrix._m[k];
      matrix._m = owns[i];
    });
}

// Babylon's bones

/** Whether nobody can hold a bone's position, rotation or scaling yet: `_decompose` creates them on first use. */
export function hasNoVectorsYet(bone: IMmdRuntimeLinkedBone): boolean {
  const { _decompose, _localRotation } = bone as { _decompose?: unknown; _localRotation?: unknown };
  return typeof _decompose === "function" && !_localRotation;
}

/**
 * Calls back once for each bone, just before its local transform is first read or written. A `Bone` hands out its vectors
 * only through `_decompose` and its matrix through `_compose`, and calls `markAsDirty` once that matrix is replaced.
 * Returns the function that stops waiting.
 *
 * @param canWait A bone for which it is false counts as replaced, at once.
 */
export function onFirstTransformAccess(
  bones: readonly IMmdRuntimeLinkedBone[],
  canWait: (bone: IMmdRuntimeLinkedBone) => boolean,
  accessed: (index: number, isReplaced: boolean) => void,
): () => void {
  const localMatrixOf = (bone: unknown): Matrix => (bone as { _localMatrix: Matrix })._localMatrix;
  const flags: number[] = [];
  return onFirstCall(
    bones,
    ["_decompose", "_compose", "markAsDirty"],
    (bone, index) => {
      if (!canWait(bone)) return false;
      // A bone ignores a matrix with the flag of its own, as its rest matrix may have.
      localMatrixOf(bone).markAsUpdated();
      flags[index] = localMatrixOf(bone).updateFlag;
      return true;
    },
    (index, method) =>
      accessed(index, !method || (method === "markAsDirty" && localMatrixOf(bones[index]).updateFlag !== flags[index])),
  );
}

/**
 * Calls back once for each bone, just before its final or its inverse bind matrix is first handed out, or the latter is
 * worked out anew by `_updateAbsoluteBindMatrices`. Returns the function that stops waiting.
 *
 * @param canWait A bone for which it is false counts as accessed at once.
 */
export function onFirstMatrixAccess(
  bones: readonly Bone[],
  canWait: (bone: Bone, index: number) => boolean,
  accessed: (index: number) => void,
): () => void {
  const methods = ["getFinalMatrix", "getAbsoluteInverseBindMatrix", "_updateAbsoluteBindMatrices"];
  return onFirstCall(bones, methods, canWait, accessed);
}

/** Returns a bone's place among the skinning matrices: `_index` if that is set, where −1 means that it has none. */
export function skinningSlotOf(bone: Bone, indexInSkeleton: number): number {
  return bone._index ?? indexInSkeleton;
}

/** Tells the nodes that are attached to a bone that its final matrix has changed. They notice by `_childUpdateId`. */
export function markAttachedNodesDirty(bone: Bone): void {
  bone._childUpdateId++;
}

// Babylon's skeletons

/** Fills a skeleton's skinning matrices. */
export type SkinningMethod = (this: Skeleton, target: Float32Array) => void;

/**
 * Replaces `_computeTransformMatrices`, which `prepare` calls on a dirty skeleton. Returns the function that undoes it.
 */
export function replaceSkinningMethod(container: IMmdLinkedBoneContainer, method: SkinningMethod): () => void {
  const skeleton = container as unknown as { _computeTransformMatrices: SkinningMethod };
  const original = skeleton._computeTransformMatrices;
  skeleton._computeTransformMatrices = method;
  return () => void (skeleton._computeTransformMatrices = original);
}

/** Makes a skeleton fill its skinning matrices again before it is next drawn. */
export function markSkeletonDirty(skeleton: Skeleton): void {
  skeleton._markAsDirty();
}

// Babylon's meshes

/**
 * Returns the function that gives these meshes a visibility. A motion does so in every frame, and it is seldom new, so that
 * is tested where a mesh keeps it: in `_internalAbstractMeshDataInfo`.
 */
export function visibilitySetterOf(meshes: readonly Mesh[]): (visibility: number) => void {
  const stores = meshes.map((mesh) => mesh._internalAbstractMeshDataInfo);
  return (visibility) => {
    for (let i = 0; i < stores.length; i++) if (stores[i]._visibility !== visibility) meshes[i].visibility = visibility;
  };
}

/** Whether nothing has moved a mesh without a parent since its world matrix was computed. Its setters raise `_isDirty`. */
export function isWorldMatrixCurrent(mesh: Mesh): boolean {
  return !(mesh as unknown as Flagged)._isDirty && !mesh.parent && mesh._isSynchronized();
}

/** Makes a mesh bind or unbind its morph targets' vertex buffers, which changing `enablePositionMorphing` does not. */
export function rebindMorphTargets(mesh: Mesh): void {
  mesh._syncGeometryWithMorphTargetManager();
}

interface CpuSkinned {
  readonly _internalMeshDataInfo: { _sourcePositions?: Float32Array | null; _sourceNormals?: Float32Array | null };
}

/**
 * Returns the array that Babylon skins from on the CPU, if it has begun to: `_sourcePositions` or `_sourceNormals`. The
 * vertex buffer then holds the result. The public `setPositionsForCPUSkinning` would begin it, and undo padded bounds.
 */
export function cpuSkinningSourceOf(mesh: Mesh, kind: string): Float32Array | null {
  if (mesh.computeBonesUsingShaders) return null;
  const { _sourcePositions, _sourceNormals } = (mesh as unknown as CpuSkinned)._internalMeshDataInfo;
  return (kind === "position" ? _sourcePositions : kind === "normal" ? _sourceNormals : null) ?? null;
}

/** Makes picking read a mesh's positions again, where it would use the copy that it made the first time. */
export function forgetPickingPoints(mesh: Mesh): void {
  mesh._resetPointsArrayCache();
}

// Babylon's morph target managers

interface LazyManager {
  readonly _needUpdateInfluences?: boolean;
  readonly _activeTargets: { readonly length: number };
}

/**
 * Brings a manager's list of active targets up to date, and returns its length. Babylon does that only as the list is
 * read, which in a draw is after the shader has been chosen. Reading allocates whenever an influence has changed, so it
 * is done only if one has left or reached 0, which raises `_needUpdateInfluences`. Versions without that are not lazy.
 */
export function syncActiveTargets(manager: MorphTargetManager): number {
  const lazy = manager as unknown as LazyManager;
  return lazy._needUpdateInfluences ? manager.numInfluencers : lazy._activeTargets.length;
}

// Babylon's engines

/** Returns an engine's context, `_gl`, if it is one of WebGL 2. Only that can read a buffer back without waiting. */
export function webGl2Of(engine: AbstractEngine): WebGL2RenderingContext | undefined {
  const { _gl } = engine as { _gl?: WebGL2RenderingContext };
  return typeof _gl?.getBufferSubData === "function" ? _gl : undefined;
}

// babylon-mmd's audio players

/** Moves a player to a time (s) without raising `onSeekObservable`, which would move the timeline in turn. */
export function seekSilently(player: IPlayer, seconds: number): void {
  player._setCurrentTimeWithoutNotify(seconds);
}

/** Sets a player's rate without raising `onPlaybackRateChangedObservable`. */
export function setRateSilently(player: IPlayer, rate: number): void {
  player._setPlaybackRateWithoutNotify(rate);
}

// babylon-mmd's animations

/** Returns the live list of a bound composite's bindings, one for each span; or undefined for any other animation. */
export function spanBindingsOf(binding: IMmdRuntimeModelAnimation): (IMmdRuntimeModelAnimation | null)[] | undefined {
  return (binding as { _runtimeAnimations?: (IMmdRuntimeModelAnimation | null)[] })._runtimeAnimations;
}

/** Returns what a target of an animation group writes to. For a body's switch, it is a view of `rigidBodyStates`. */
export function storageOf(target: unknown): unknown {
  return (target as { _value?: unknown })._value;
}

// babylon-mmd's morph controller. A subclass must also define `_resetBoneMorph` and `_applyBoneMorph`, which are
// abstract, and the language lets only its own body do that: see `MorphController`.

interface MorphControllerFields {
  _morphWeights: Float32Array;
  readonly _activeMorphs: Set<string>;
}

/** Makes a controller keep its weights in this array. All its methods read `_morphWeights` anew. */
export function shareMorphWeights(controller: MmdMorphControllerBase, weights: Float32Array): void {
  (controller as unknown as MorphControllerFields)._morphWeights = weights;
}

/** Returns the names of the morphs that the base class's `update` applies, in the order in which they were added. */
export function activeMorphsOf(controller: MmdMorphControllerBase): Set<string> {
  return (controller as unknown as MorphControllerFields)._activeMorphs;
}
