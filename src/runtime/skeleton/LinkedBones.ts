import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { IMmdRuntimeLinkedBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import { VECTOR_WORDS } from "../../wasm/Kernel.js";
import type { Skeleton } from "./Skeleton.js";

const rotation = new Quaternion();
const position = new Vector3();

/**
 * Keeps a skeleton's linked values equal to those of its Babylon bones, which apps and script-driven animations
 * write. Babylon flags a vector when it changes, and a `Bone` never reads that flag, so it tells which to copy.
 */
export class LinkedBones {
  readonly #skeleton: Skeleton;
  readonly #bones: readonly IMmdRuntimeLinkedBone[];
  /** Stand-ins for bones may share their vectors with something that needs the flags, and are always copied. */
  readonly #ownsFlags: boolean;

  constructor(skeleton: Skeleton, bones: readonly IMmdRuntimeLinkedBone[]) {
    this.#skeleton = skeleton;
    this.#bones = bones.slice(0, skeleton.def.bones.length);
    this.#ownsFlags = bones.every((bone) => (bone as { getClassName?(): string }).getClassName?.() === "Bone");
    for (let index = 0; index < this.#bones.length; index++) this.pull(index);
  }

  pullChanged(): void {
    const bones = this.#bones;
    for (let index = 0; index < bones.length; index++) {
      const bone = bones[index];
      if (!this.#ownsFlags || bone.rotationQuaternion._isDirty || bone.position._isDirty || bone.scaling._isDirty)
        this.pull(index);
    }
  }

  /** A value that is not finite is passed over, and the last good one stays. */
  pull(index: number): void {
    const { kernel, pointer, linkedRotations, linkedPositions } = this.#skeleton;
    const { rotationQuaternion: q, position: p, scaling: s } = this.#bones[index];
    if (Number.isFinite(q.x + q.y + q.z + q.w)) q.toArray(kernel.floats, linkedRotations + index * VECTOR_WORDS);
    if (Number.isFinite(p.x + p.y + p.z)) p.toArray(kernel.floats, linkedPositions + index * VECTOR_WORDS);
    if (Number.isFinite(s.x + s.y + s.z)) kernel.exports.setScaling(pointer, index, s.x, s.y, s.z);
    if (this.#ownsFlags) q._isDirty = p._isDirty = s._isDirty = false;
  }

  /** Shows the app the rotations that a motion has sampled. */
  pushRotations(indices: Int32Array): void {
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

  returnToRest(): void {
    this.#bones.forEach((bone, index) => {
      bone.position = position.set(...this.#skeleton.def.bones[index].offset);
      bone.rotationQuaternion = rotation.set(0, 0, 0, 1);
    });
  }
}
