import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { IMmdRuntimeLinkedBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import { VECTOR_WORDS } from "../../wasm/Kernel.js";
import type { SavedBone } from "../../core/snapshot/saved.js";
import type { Skeleton } from "../../core/skeleton/Skeleton.js";
import { isAtRest, isUntouched, onNextTouch } from "./watchBones.js";

const rotation = new Quaternion();
const position = new Vector3();

/**
 * Keeps a skeleton's linked values equal to those of its Babylon bones, which apps and script-driven animations
 * write. Babylon flags a vector when it changes, and a `Bone` never reads that flag, so it tells which to copy.
 */
export class LinkedBones {
  /** The skeleton has been given new values since this was last cleared. */
  hasNews = false;
  readonly #skeleton: Skeleton;
  readonly #bones: readonly IMmdRuntimeLinkedBone[];
  /** Stand-ins for bones may share their vectors with something that needs the flags, and are always copied. */
  readonly #ownsFlags: boolean;
  readonly #afterPhysics: readonly number[];
  /** The bones that anything has touched. Most of a model's never are, and looking at each would miss the cache. */
  readonly #watched: number[] = [];
  readonly #waits: (() => void)[] = [];

  constructor(skeleton: Skeleton, bones: readonly IMmdRuntimeLinkedBone[]) {
    this.#skeleton = skeleton;
    this.#bones = bones.slice(0, skeleton.def.bones.length);
    this.#afterPhysics = skeleton.hierarchy.order(true);
    this.#ownsFlags = bones.every((bone) => (bone as { getClassName?(): string }).getClassName?.() === "Bone");
    this.#bones.forEach((bone, index) => {
      const canWait = this.#ownsFlags && isUntouched(bone);
      // The skeleton starts at rest, and reading a bone would make Babylon take its matrix apart.
      if (!canWait || !isAtRest(bone)) this.pull(index);
      const watch = (): void => void this.#watched.push(index);
      if (canWait) this.#waits.push(onNextTouch(bone, watch));
      else watch();
    });
  }

  dispose(): void {
    for (const stop of this.#waits) stop();
  }

  pullChanged(): void {
    const watched = this.#watched;
    for (let i = 0; i < watched.length; i++) if (this.hasChanged(watched[i])) this.pull(watched[i]);
  }

  /** After-physics bones are solved in the second half of a frame, so writes made since the first still count. */
  pullAfterPhysics(): void {
    const { kernel, linkedRotations, linkedPositions, posedRotations, posedPositions } = this.#skeleton;
    for (let i = 0; i < this.#afterPhysics.length; i++) {
      const index = this.#afterPhysics[i];
      if (!this.#ownsFlags || !this.hasChanged(index)) continue;
      this.pull(index);
      const start = index * VECTOR_WORDS;
      const end = start + VECTOR_WORDS;
      kernel.floats.copyWithin(posedRotations + start, linkedRotations + start, linkedRotations + end);
      kernel.floats.copyWithin(posedPositions + start, linkedPositions + start, linkedPositions + end);
    }
  }

  /** Whether a bone may have been written since it was last copied. */
  hasChanged(index: number): boolean {
    const bone = this.#bones[index];
    return !this.#ownsFlags || bone.rotationQuaternion._isDirty || bone.position._isDirty || bone.scaling._isDirty;
  }

  /** A value that is not finite is passed over, and the last good one stays. */
  pull(index: number): void {
    const { kernel, pointer, linkedRotations, linkedPositions } = this.#skeleton;
    const { rotationQuaternion: q, position: p, scaling: s } = this.#bones[index];
    this.hasNews = true;
    if (Number.isFinite(q.x + q.y + q.z + q.w)) q.toArray(kernel.floats, linkedRotations + index * VECTOR_WORDS);
    if (Number.isFinite(p.x + p.y + p.z)) p.toArray(kernel.floats, linkedPositions + index * VECTOR_WORDS);
    if (Number.isFinite(s.x + s.y + s.z)) kernel.exports.setScaling(pointer, index, s.x, s.y, s.z);
    if (this.#ownsFlags) q._isDirty = p._isDirty = s._isDirty = false;
  }

  /** Shows the app the rotations that a motion has sampled. */
  pushRotations(indices: Int32Array): void {
    this.hasNews = true;
    const { kernel, linkedRotations } = this.#skeleton;
    const floats = kernel.floats;
    for (let i = 0; i < indices.length; i++) {
      const bone = this.#bones[indices[i]];
      bone.rotationQuaternion = Quaternion.FromArrayToRef(
        floats,
        linkedRotations + indices[i] * VECTOR_WORDS,
        rotation,
      );
      if (this.#ownsFlags) bone.rotationQuaternion._isDirty = false;
    }
  }

  pushPositions(indices: Int32Array): void {
    const { kernel, linkedPositions } = this.#skeleton;
    const floats = kernel.floats;
    for (let i = 0; i < indices.length; i++) {
      const bone = this.#bones[indices[i]];
      bone.position = Vector3.FromArrayToRef(floats, linkedPositions + indices[i] * VECTOR_WORDS, position);
      if (this.#ownsFlags) bone.position._isDirty = false;
    }
  }

  /** The bones that may have left their rest pose. One that is not finite counts as at rest. */
  save(): SavedBone[] {
    return this.#watched.flatMap((index) => {
      const { position: p, rotationQuaternion: q, scaling: s } = this.#bones[index];
      const saved = { index, position: p.asArray(), rotation: q.asArray(), scaling: s.asArray() };
      return [...saved.position, ...saved.rotation, ...saved.scaling].every(Number.isFinite) ? [saved] : [];
    });
  }

  restore(saved: readonly SavedBone[]): void {
    const { bones } = this.#skeleton.def;
    const atRest = this.#watched.map((index): SavedBone => ({
      index,
      position: bones[index].offset,
      rotation: [0, 0, 0, 1],
      scaling: [1, 1, 1],
    }));
    for (const pose of [...atRest, ...saved]) {
      const bone = this.#bones[pose.index];
      bone.position = position.set(...pose.position);
      bone.rotationQuaternion = rotation.set(...pose.rotation);
      bone.scaling = position.set(...pose.scaling);
    }
  }

  returnToRest(): void {
    this.#bones.forEach((bone, index) => {
      bone.position = position.set(...this.#skeleton.def.bones[index].offset);
      bone.rotationQuaternion = rotation.set(0, 0, 0, 1);
    });
  }
}
