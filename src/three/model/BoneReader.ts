import type { Bone } from "three";
import type { SavedBone } from "../../core/frame/savedModel.js";
import type { InputPose } from "../../core/skeleton/InputPose.js";
import { newRotation, newVector } from "../../support/vectors.js";
import { mirrorPoint } from "../loaders/mirror.js";

/** A bone's position, quaternion and scale. */
const BONE_WORDS = 10;

const mirrored = { position: newVector(), rotation: newRotation() };

/**
 * Keeps a model's input pose equal to the `position`, `quaternion` and `scale` of its bones, which mixers and apps
 * write. No frame writes them, so nothing builds up, and a mixer that skips what has not changed stays right.
 */
export class BoneReader {
  readonly #input: InputPose;
  readonly #bones: readonly Bone[];
  /** What was last read. three.js flags no change, so each bone is compared with it. */
  readonly #known: Float64Array;

  constructor(input: InputPose, bones: readonly Bone[]) {
    this.#input = input;
    this.#bones = bones;
    this.#known = new Float64Array(bones.length * BONE_WORDS).fill(NaN);
  }

  readChanged(): void {
    const bones = this.#bones;
    const known = this.#known;
    for (let i = 0, at = 0; i < bones.length; i++, at += BONE_WORDS) {
      const { position: p, quaternion: q, scale: s } = bones[i];
      const isTurnSame = q.x === known[at] && q.y === known[at + 1] && q.z === known[at + 2] && q.w === known[at + 3];
      const isPlaceSame = p.x === known[at + 4] && p.y === known[at + 5] && p.z === known[at + 6];
      const isScaleSame = s.x === known[at + 7] && s.y === known[at + 8] && s.z === known[at + 9];
      if (!(isTurnSame && isPlaceSame && isScaleSame)) this.#read(i);
    }
  }

  /** Returns the bones that have left their rest pose, in MMD's axes. One that is not finite counts as at rest. */
  save(): SavedBone[] {
    return this.#bones.flatMap(({ position: p, quaternion: q, scale: s }, index) => {
      const saved: SavedBone = {
        index,
        position: [p.x, p.y, -p.z],
        rotation: [-q.x, -q.y, q.z, q.w],
        scaling: [s.x, s.y, s.z],
      };
      const [numbers, atRest] = [saved, this.#restOf(index)].map(numbersOf);
      return numbers.every(Number.isFinite) && numbers.some((value, i) => value !== atRest[i]) ? [saved] : [];
    });
  }

  restore(saved: readonly SavedBone[]): void {
    for (const { index, position, rotation, scaling } of [...this.#bones.map((_, i) => this.#restOf(i)), ...saved]) {
      const bone = this.#bones[index];
      bone.position.set(...mirrorPoint(position));
      bone.quaternion.set(-rotation[0], -rotation[1], rotation[2], rotation[3]);
      bone.scale.set(...scaling);
    }
  }

  #read(index: number): void {
    const { position: p, quaternion: q, scale: s } = this.#bones[index];
    const { position, rotation } = mirrored;
    const known = this.#known;
    const at = index * BONE_WORDS;
    rotation.x = -(known[at] = q.x);
    rotation.y = -(known[at + 1] = q.y);
    rotation.z = known[at + 2] = q.z;
    rotation.w = known[at + 3] = q.w;
    position.x = known[at + 4] = p.x;
    position.y = known[at + 5] = p.y;
    position.z = -(known[at + 6] = p.z);
    known[at + 7] = s.x;
    known[at + 8] = s.y;
    known[at + 9] = s.z;
    this.#input.setBone(index, position, rotation, s);
  }

  #restOf(index: number): SavedBone {
    const position = this.#input.skeleton.def.bones[index].offset;
    return { index, position, rotation: [0, 0, 0, 1], scaling: [1, 1, 1] };
  }
}

function numbersOf({ position, rotation, scaling }: SavedBone): number[] {
  return [...position, ...rotation, ...scaling];
}
