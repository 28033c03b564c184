import type { Rotation, Vector } from "../../support/vectors.js";
import { VECTOR_WORDS } from "../../wasm/Kernel.js";
import type { KernelSkeleton } from "./KernelSkeleton.js";

/**
 * The bones' local transforms, as motions and the app have set them. Each frame's pose starts from these, and nothing
 * that a frame works out is written back. A value that is not finite is passed over, and the last good one stays.
 */
export class InputPose {
  readonly skeleton: KernelSkeleton;
  /** Whether a value has been set since the last pose was composed. */
  isDirty = false;
  /** Counts the changes of the rest pose. */
  restVersion = 0;

  constructor(skeleton: KernelSkeleton) {
    this.skeleton = skeleton;
  }

  /** Sets a bone's transform in its parent's space. At rest, the position is the bone's `offset`. */
  setBone(bone: number, position: Readonly<Vector>, rotation: Readonly<Rotation>, scaling: Readonly<Vector>): void {
    const { kernel, pointer, inputRotations, inputPositions } = this.skeleton;
    this.isDirty = true;
    if (Number.isFinite(rotation.x + rotation.y + rotation.z + rotation.w)) {
      const { floats } = kernel;
      const start = inputRotations + bone * VECTOR_WORDS;
      floats[start] = rotation.x;
      floats[start + 1] = rotation.y;
      floats[start + 2] = rotation.z;
      floats[start + 3] = rotation.w;
    }
    if (Number.isFinite(position.x + position.y + position.z)) {
      const { floats } = kernel;
      const start = inputPositions + bone * VECTOR_WORDS;
      floats[start] = position.x;
      floats[start + 1] = position.y;
      floats[start + 2] = position.z;
    }
    if (Number.isFinite(scaling.x + scaling.y + scaling.z))
      kernel.exports.setScaling(pointer, bone, scaling.x, scaling.y, scaling.z);
  }

  /**
   * Gives a bone another rest position in its parent's space, and puts it there. A motion's keys and the shift that
   * others append count from it.
   */
  setRestOffset(bone: number, { x, y, z }: Readonly<Vector>): void {
    const { kernel, pointer, def } = this.skeleton;
    this.isDirty = true;
    this.restVersion++;
    kernel.exports.defineBone(pointer, bone, def.bones[bone].parent, x, y, z, ...def.bones[bone].position);
  }

  /** Makes a bone's values count in the frame that has already begun, as they may for an after-physics bone. */
  applyNow(bone: number): void {
    const { kernel, inputRotations, inputPositions, posedRotations, posedPositions } = this.skeleton;
    const start = bone * VECTOR_WORDS;
    const end = start + VECTOR_WORDS;
    kernel.floats.copyWithin(posedRotations + start, inputRotations + start, inputRotations + end);
    kernel.floats.copyWithin(posedPositions + start, inputPositions + start, inputPositions + end);
  }
}
