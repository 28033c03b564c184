import type { Bone } from "@babylonjs/core/Bones/bone.js";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { IMmdRuntimeLinkedBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import { VECTOR_WORDS } from "../../wasm/Kernel.js";
import type { SavedBone } from "../../core/frame/savedModel.js";
import type { InputPose } from "../../core/skeleton/InputPose.js";
import { TRANSLATION } from "../../core/skeleton/KernelSkeleton.js";
import { clearWritten, hasNoVectorsYet, isWritten, onFirstTransformAccess } from "../privates.js";

const UNTURNED = Quaternion.Identity();
const UNSCALED = Vector3.One();

const rotation = new Quaternion();
const position = new Vector3();
const scaling = new Vector3();

/**
 * Keeps a model's input pose equal to its Babylon bones, which apps and script-driven animations write.
 *
 * Most bones are never accessed by anyone, and visiting each would miss the cache. Such a bone is left alone: the input
 * pose holds its transform, and hands it over at the first access. From then on the bone is watched, and copied both
 * ways. Babylon flags a vector when it changes, which tells the watched bones that have to be read.
 */
export class LinkedBones {
  private readonly input: InputPose;
  private readonly bones: readonly IMmdRuntimeLinkedBone[];
  /**
   * Whether the bones are Babylon's own. Stand-ins may share their vectors' flags with others, and are always copied.
   */
  private readonly ownsFlags: boolean;
  /** The bones whose shift from rest another appends. */
  private readonly shiftSources: readonly number[];
  /** Three numbers for each bone: the rest position that the input pose knows. */
  private readonly restOffsets: number[];
  /** The elements of the rest matrices that have been read. One of Babylon's bones keeps its own for good. */
  private readonly restMatrices: (ArrayLike<number> | undefined)[];
  /** The watched bones; those among them that come after physics; and for each bone, 1 if it is watched. */
  private readonly watched: number[] = [];
  private readonly watchedAfterPhysics: number[] = [];
  private readonly isWatched: Uint8Array;
  private readonly stopWaiting: () => void;

  constructor(input: InputPose, bones: readonly IMmdRuntimeLinkedBone[]) {
    const defs = input.skeleton.def.bones;
    this.input = input;
    this.bones = bones.slice(0, defs.length);
    this.shiftSources = [...new Set(defs.filter(({ append }) => append?.position).map(({ append }) => append!.source))];
    const offsets: number[] = (this.restOffsets = []);
    defs.forEach(({ offset }) => offsets.push(offset[0], offset[1], offset[2]));
    this.restMatrices = new Array<undefined>(defs.length).fill(undefined);
    this.isWatched = new Uint8Array(defs.length);
    this.ownsFlags = bones.every((bone) => (bone as { getClassName?(): string }).getClassName?.() === "Bone");
    this.stopWaiting = onFirstTransformAccess(
      this.bones,
      // The input pose starts at rest.
      (bone) => this.ownsFlags && hasNoVectorsYet(bone) && isAtRest(bone as Bone),
      (index, isReplaced) => this.watch(index, isReplaced),
    );
    for (const index of this.watched) this.read(index);
  }

  /** Leaves each bone with its transform. */
  dispose(): void {
    this.stopWaiting();
    for (const index of this.bones.keys()) if (this.isPosedUnseen(index)) this.watch(index, false);
  }

  /** Copies the bones that have been written into the input pose. */
  readChanged(): void {
    const watched = this.watched;
    for (let i = 0; i < watched.length; i++) if (this.hasChanged(watched[i])) this.read(watched[i]);
    if (this.shiftSources.length > 0) this.readRestPositions(this.shiftSources);
  }

  /**
   * Copies the rest positions that the app has changed, among these bones. Nothing tells of such a change, so whatever
   * counts from a rest position asks first. One that is not finite is passed over.
   */
  readRestPositions(indices: ArrayLike<number>): void {
    const known = this.restOffsets;
    for (let i = 0; i < indices.length; i++) {
      const index = indices[i];
      const m = this.restMatrices[index] ?? this.restMatrixOf(index);
      const at = 3 * index;
      if (m[TRANSLATION] === known[at] && m[TRANSLATION + 1] === known[at + 1] && m[TRANSLATION + 2] === known[at + 2])
        continue;
      const { x, y, z } = Vector3.FromArrayToRef(m, TRANSLATION, position);
      if (!Number.isFinite(x + y + z)) continue;
      // This access has the bone take its transform over, before the input pose loses it.
      this.read(index);
      position.toArray(known, at);
      this.input.setRestOffset(index, position);
      this.read(index);
    }
  }

  /** Copies the after-physics bones that have been written since the animate phase, which still count in this frame. */
  readAfterPhysics(): void {
    for (let i = 0; i < this.watchedAfterPhysics.length; i++) {
      const index = this.watchedAfterPhysics[i];
      if (!this.ownsFlags || !this.hasChanged(index)) continue;
      this.read(index);
      this.input.applyNow(index);
    }
  }

  /** Whether a bone may have been written since it was last copied. */
  hasChanged(index: number): boolean {
    const bone = this.bones[index];
    return !this.ownsFlags || isWritten(bone.rotationQuaternion) || isWritten(bone.position) || isWritten(bone.scaling);
  }

  /** Copies one bone into the input pose. */
  read(index: number): void {
    const bone = this.bones[index];
    this.input.setBone(index, bone.position, bone.rotationQuaternion, bone.scaling);
    this.clearFlags(bone);
  }

  /** Shows the app the rotations and the positions that a motion has sampled into the input pose. */
  writeSampled(turned: Int32Array, moved: Int32Array): void {
    if (this.watched.length === 0) return;
    for (let i = 0; i < turned.length; i++) if (this.isWatched[turned[i]]) this.writeRotation(turned[i]);
    for (let i = 0; i < moved.length; i++) if (this.isWatched[moved[i]]) this.writePosition(moved[i]);
  }

  /** Returns the bones that may have left their rest pose. One that is not finite counts as at rest. */
  save(): SavedBone[] {
    return this.bones.flatMap((bone, index) => {
      if (this.isPosedUnseen(index)) {
        const [p, q] = [this.inputPosition(index), this.inputRotation(index)];
        return { index, position: p.asArray(), rotation: q.asArray(), scaling: UNSCALED.asArray() };
      }
      if (!this.isWatched[index]) return [];
      const { position: p, rotationQuaternion: q, scaling: s } = bone;
      const saved = { index, position: p.asArray(), rotation: q.asArray(), scaling: s.asArray() };
      return [...saved.position, ...saved.rotation, ...saved.scaling].every(Number.isFinite) ? [saved] : [];
    });
  }

  restore(saved: readonly SavedBone[]): void {
    const { bones } = this.input.skeleton.def;
    bones.forEach(({ offset }, index) => this.set(index, position.set(...offset), UNTURNED, UNSCALED));
    for (const pose of saved)
      this.set(
        pose.index,
        position.set(...pose.position),
        rotation.set(...pose.rotation),
        scaling.set(...pose.scaling),
      );
  }

  returnToRest(): void {
    this.readRestPositions([...this.bones.keys()]);
    for (const index of this.bones.keys()) this.set(index, position.fromArray(this.restOffsets, 3 * index), UNTURNED);
  }

  /** @param isReplaced Whether the bone has a transform of its own, which the input pose's must not overwrite. */
  private watch(index: number, isReplaced: boolean): void {
    const isPosed = !isReplaced && this.isPosedUnseen(index);
    this.isWatched[index] = 1;
    this.watched.push(index);
    if (this.input.skeleton.def.bones[index].afterPhysics) this.watchedAfterPhysics.push(index);
    if (!isPosed) return;
    // This may interrupt a write from the scratch vectors, so it has its own.
    const bone = this.bones[index];
    bone.position = this.inputPosition(index, new Vector3());
    bone.rotationQuaternion = this.inputRotation(index, new Quaternion());
    this.clearFlags(bone);
  }

  /** Whether a bone that is not watched has left its rest pose in the input pose. */
  private isPosedUnseen(index: number): boolean {
    if (this.isWatched[index]) return false;
    const { kernel, inputPositions, inputRotations, def } = this.input.skeleton;
    const { floats } = kernel;
    const start = index * VECTOR_WORDS;
    const isTurned = UNTURNED.asArray().some((value, i) => floats[inputRotations + start + i] !== value);
    return (
      isTurned || def.bones[index].offset.some((value, i) => floats[inputPositions + start + i] !== Math.fround(value))
    );
  }

  /** Sets a bone's transform where it is kept. Only Babylon's bone keeps a scaling. */
  private set(index: number, newPosition: Vector3, newRotation: Quaternion, newScaling?: Vector3): void {
    if (!this.isWatched[index] && (!newScaling || newScaling.equals(UNSCALED)))
      return this.input.setBone(index, newPosition, newRotation, UNSCALED);
    const bone = this.bones[index];
    bone.position = newPosition;
    bone.rotationQuaternion = newRotation;
    if (newScaling) bone.scaling = newScaling;
  }

  private restMatrixOf(index: number): ArrayLike<number> {
    const { m } = this.bones[index].getRestMatrix();
    if (this.ownsFlags) this.restMatrices[index] = m;
    return m;
  }

  private writeRotation(index: number): void {
    const bone = this.bones[index];
    bone.rotationQuaternion = this.inputRotation(index);
    if (this.ownsFlags) clearWritten(bone.rotationQuaternion);
  }

  private writePosition(index: number): void {
    const bone = this.bones[index];
    bone.position = this.inputPosition(index);
    if (this.ownsFlags) clearWritten(bone.position);
  }

  private inputRotation(index: number, result = rotation): Quaternion {
    const { kernel, inputRotations } = this.input.skeleton;
    return Quaternion.FromArrayToRef(kernel.floats, inputRotations + index * VECTOR_WORDS, result);
  }

  private inputPosition(index: number, result = position): Vector3 {
    const { kernel, inputPositions } = this.input.skeleton;
    return Vector3.FromArrayToRef(kernel.floats, inputPositions + index * VECTOR_WORDS, result);
  }

  private clearFlags(bone: IMmdRuntimeLinkedBone): void {
    if (!this.ownsFlags) return;
    clearWritten(bone.rotationQuaternion);
    clearWritten(bone.position);
    clearWritten(bone.scaling);
  }
}

/** Whether a bone has its rest matrix, and that only shifts it. */
function isAtRest(bone: Bone): boolean {
  const { m } = bone.getLocalMatrix();
  return m[0] === 1 && m[5] === 1 && m[10] === 1 && bone.getLocalMatrix().equals(bone.getRestMatrix());
}
