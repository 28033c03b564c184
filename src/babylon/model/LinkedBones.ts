import type { Bone } from "@babylonjs/core/Bones/bone.js";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { IMmdRuntimeLinkedBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import { VECTOR_WORDS } from "../../wasm/Kernel.js";
import type { SavedBone } from "../../core/frame/savedModel.js";
import type { InputPose } from "../../core/skeleton/InputPose.js";
import { clearWritten, hasNoVectorsYet, isWritten, onNextAccess } from "../privates.js";

const rotation = new Quaternion();
const position = new Vector3();

/**
 * Keeps a model's input pose equal to its Babylon bones, which apps and script-driven animations write. Babylon flags
 * a vector when it changes, which tells the bones that have to be copied.
 */
export class LinkedBones {
  readonly #input: InputPose;
  readonly #bones: readonly IMmdRuntimeLinkedBone[];
  /**
   * Whether the bones are Babylon's own. Stand-ins may share their vectors' flags with others, and are always copied.
   */
  readonly #ownsFlags: boolean;
  readonly #afterPhysics: readonly number[];
  /** The bones whose shift from rest another appends. */
  readonly #shiftSources: readonly number[];
  /** Three numbers for each bone: the rest position that the input pose knows. */
  readonly #restOffsets: number[];
  /** The bones that anything has accessed. Most of a model's never are, and looking at each would miss the cache. */
  readonly #watched: number[] = [];
  /** For each bone that was not watched from the start, the function that stops waiting for its first access. */
  readonly #stopWaiting: (() => void)[] = [];

  constructor(input: InputPose, bones: readonly IMmdRuntimeLinkedBone[]) {
    this.#input = input;
    this.#bones = bones.slice(0, input.skeleton.def.bones.length);
    this.#afterPhysics = input.skeleton.hierarchy.order(true);
    const defs = input.skeleton.def.bones;
    this.#shiftSources = [...new Set(defs.flatMap(({ append }) => (append?.position ? [append.source] : [])))];
    this.#restOffsets = defs.flatMap(({ offset }) => offset);
    this.#ownsFlags = bones.every((bone) => (bone as { getClassName?(): string }).getClassName?.() === "Bone");
    this.#bones.forEach((bone, index) => {
      const canWait = this.#ownsFlags && hasNoVectorsYet(bone);
      // The input pose starts at rest, and reading a bone would make Babylon take its matrix apart.
      if (!canWait || !isAtRest(bone as Bone)) this.read(index);
      const watch = (): void => void this.#watched.push(index);
      if (canWait) this.#stopWaiting.push(onNextAccess(bone, watch));
      else watch();
    });
  }

  dispose(): void {
    for (const stop of this.#stopWaiting) stop();
  }

  /** Copies the bones that have been written into the input pose. */
  readChanged(): void {
    const watched = this.#watched;
    for (let i = 0; i < watched.length; i++) if (this.hasChanged(watched[i])) this.read(watched[i]);
    this.readRestPositions(this.#shiftSources);
  }

  /**
   * Copies the rest positions that the app has changed, among these bones. Nothing tells of such a change, so whatever
   * counts from a rest position asks first. One that is not finite is passed over.
   */
  readRestPositions(indices: ArrayLike<number>): void {
    const known = this.#restOffsets;
    for (let i = 0; i < indices.length; i++) {
      const index = indices[i];
      const { x, y, z } = this.#bones[index].getRestMatrix().getTranslationToRef(position);
      const isSame = x === known[3 * index] && y === known[3 * index + 1] && z === known[3 * index + 2];
      if (isSame || !Number.isFinite(x + y + z)) continue;
      position.toArray(known, 3 * index);
      this.#input.setRestOffset(index, position);
      this.read(index);
    }
  }

  /** Copies the after-physics bones that have been written since the animate phase, which still count in this frame. */
  readAfterPhysics(): void {
    for (let i = 0; i < this.#afterPhysics.length; i++) {
      const index = this.#afterPhysics[i];
      if (!this.#ownsFlags || !this.hasChanged(index)) continue;
      this.read(index);
      this.#input.applyNow(index);
    }
  }

  /** Whether a bone may have been written since it was last copied. */
  hasChanged(index: number): boolean {
    const bone = this.#bones[index];
    return (
      !this.#ownsFlags || isWritten(bone.rotationQuaternion) || isWritten(bone.position) || isWritten(bone.scaling)
    );
  }

  /** Copies one bone into the input pose. */
  read(index: number): void {
    const { rotationQuaternion, position, scaling } = this.#bones[index];
    this.#input.setBone(index, position, rotationQuaternion, scaling);
    if (!this.#ownsFlags) return;
    clearWritten(rotationQuaternion);
    clearWritten(position);
    clearWritten(scaling);
  }

  /** Shows the app the rotations that a motion has sampled into the input pose. */
  writeRotations(indices: Int32Array): void {
    const { kernel, inputRotations } = this.#input.skeleton;
    const floats = kernel.floats;
    for (let i = 0; i < indices.length; i++) {
      const bone = this.#bones[indices[i]];
      bone.rotationQuaternion = Quaternion.FromArrayToRef(floats, inputRotations + indices[i] * VECTOR_WORDS, rotation);
      if (this.#ownsFlags) clearWritten(bone.rotationQuaternion);
    }
  }

  /** Shows the app the positions that a motion has sampled into the input pose. */
  writePositions(indices: Int32Array): void {
    const { kernel, inputPositions } = this.#input.skeleton;
    const floats = kernel.floats;
    for (let i = 0; i < indices.length; i++) {
      const bone = this.#bones[indices[i]];
      bone.position = Vector3.FromArrayToRef(floats, inputPositions + indices[i] * VECTOR_WORDS, position);
      if (this.#ownsFlags) clearWritten(bone.position);
    }
  }

  /** Returns the bones that may have left their rest pose. One that is not finite counts as at rest. */
  save(): SavedBone[] {
    return this.#watched.flatMap((index) => {
      const { position: p, rotationQuaternion: q, scaling: s } = this.#bones[index];
      const saved = { index, position: p.asArray(), rotation: q.asArray(), scaling: s.asArray() };
      return [...saved.position, ...saved.rotation, ...saved.scaling].every(Number.isFinite) ? [saved] : [];
    });
  }

  restore(saved: readonly SavedBone[]): void {
    const { bones } = this.#input.skeleton.def;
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
    this.readRestPositions([...this.#bones.keys()]);
    this.#bones.forEach((bone, index) => {
      bone.position = position.fromArray(this.#restOffsets, 3 * index);
      bone.rotationQuaternion = rotation.set(0, 0, 0, 1);
    });
  }
}

/** Whether a bone has its rest matrix, and that only shifts it. */
function isAtRest(bone: Bone): boolean {
  const { m } = bone.getLocalMatrix();
  return m[0] === 1 && m[5] === 1 && m[10] === 1 && bone.getLocalMatrix().equals(bone.getRestMatrix());
}
