import { AnimationMixer, type Bone, type Skeleton, type SkinnedMesh } from "three";
import type { ModelHost } from "../../core/frame/ModelHost.js";
import type { SavedBone } from "../../core/frame/savedModel.js";
import type { InputPose } from "../../core/skeleton/InputPose.js";
import { MATRIX_WORDS } from "../../core/skeleton/KernelSkeleton.js";
import type { MorphWeights } from "../../core/skeleton/MorphWeights.js";
import { BoneReader } from "./BoneReader.js";
import { BoneWriter } from "./BoneWriter.js";
import { MorphInfluences } from "./MorphInfluences.js";

/** The bones that some model has taken over. */
const takenOver = new WeakSet<Bone>();

/** three.js's side of one model: its mesh, its bones, its morph targets and its mixer. */
export class SkinnedMeshHost implements ModelHost {
  readonly matrices: Float32Array;
  readonly bones: readonly Bone[];
  readonly mixer: AnimationMixer;
  /** Hears that the model is about to be destroyed. */
  onDispose: (() => void) | undefined;
  readonly #mesh: SkinnedMesh;
  readonly #reader: BoneReader;
  readonly #morphs: MorphInfluences;
  readonly #root = new Float64Array(MATRIX_WORDS);
  #writer: BoneWriter | undefined;
  /** The time that the mixer has missed while the model was paused (s). */
  #missedTime = 0;

  constructor(mesh: SkinnedMesh, input: InputPose, morphs: MorphWeights) {
    this.bones = Object.freeze(mesh.skeleton.bones.slice(0, input.skeleton.def.bones.length));
    this.matrices = new Float32Array(this.bones.length * MATRIX_WORDS);
    this.mixer = new AnimationMixer(mesh);
    this.#mesh = mesh;
    this.#reader = new BoneReader(input, this.bones);
    this.#morphs = new MorphInfluences(mesh, morphs);
  }

  /** Whether a skeleton already shows some model's pose. */
  static isTakenOver({ bones }: Skeleton): boolean {
    return takenOver.has(bones[0]);
  }

  /** Makes the bones show `matrices`. Call it once nothing in the model's making can fail. */
  takeOverBones(): void {
    for (const bone of this.bones) takenOver.add(bone);
    this.#writer = new BoneWriter(this.bones, this.matrices);
    this.#writer.write();
  }

  /** Moves the mixer on. That of a paused model catches up later, so that it keeps time with the others. */
  advanceMixer(seconds: number, isPaused: boolean): void {
    const due = this.#missedTime + seconds;
    this.#missedTime = isPaused ? due : 0;
    if (!isPaused) this.mixer.update(due);
  }

  /**
   * The matrix includes the mirror along Z that takes MMD's axes to the mesh's. The core thus keeps the model in MMD's
   * axes and the scene in the app's, as it does for any mirrored root.
   */
  readRoot(): Float64Array {
    // three.js updates world matrices only as it draws.
    this.#mesh.updateWorldMatrix(true, false);
    const { elements } = this.#mesh.matrixWorld;
    for (let i = 0; i < MATRIX_WORDS; i++) this.#root[i] = i >= 8 && i < 12 ? -elements[i] : elements[i];
    return this.#root;
  }

  readBones(): void {
    this.#reader.readChanged();
    this.#morphs.read();
  }

  writeMorphs(): void {
    this.#morphs.write();
  }

  writePose(): void {
    this.#writer?.write();
  }

  saveBones(): SavedBone[] {
    // The morphs are saved next, and must include what the app has written since the last frame.
    this.#morphs.read();
    return this.#reader.save();
  }

  restoreBones(saved: readonly SavedBone[]): void {
    // What the app has written to the morphs must not outlast their restore, which is next.
    this.#morphs.read();
    this.#reader.restore(saved);
  }

  dispose(): void {
    this.onDispose?.();
    this.#morphs.dispose();
    this.mixer.stopAllAction();
    this.#writer?.dispose();
    for (const bone of this.bones) takenOver.delete(bone);
  }
}
