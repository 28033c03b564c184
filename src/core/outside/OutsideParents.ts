import { quat, vec3 } from "gl-matrix";
import type { PoseEvaluator } from "../skeleton/PoseEvaluator.js";
import { type KernelSkeleton, MATRIX_WORDS, TRANSLATION } from "../skeleton/KernelSkeleton.js";
import type { Root } from "../skeleton/Root.js";
import { rotationOf } from "../skeleton/rotationOf.js";

/** What an outside parent needs of the models at its two ends. */
export interface LinkedModel {
  readonly skeleton: KernelSkeleton;
  readonly root: Root;
  readonly evaluator: PoseEvaluator;
  readonly host: { readRoot(): ArrayLike<number> };
  readonly frame: { readonly isActive: boolean; invalidatePose(): void };
}

/** One bone's outside parent. */
export interface OutsideLink<Model> {
  readonly bone: number;
  readonly parent: Model;
  readonly parentBone: number;
  /** Where the parent bone was last seen, in the child's model space: a position, and then a rotation. */
  readonly pose: Float32Array;
}

const POSE_WORDS = 7;

const [position, rotation, toModel] = [new Float64Array(3), new Float64Array(4), new Float64Array(4)];
const seen = new Float32Array(POSE_WORDS);

/** The bones of one model that hang from other models' bones in place of their own parents (MMD's 外部親). */
export class OutsideParents<Model extends LinkedModel> {
  /** Replaced and never changed. */
  links: readonly OutsideLink<Model>[] = [];
  /** The models that this one follows, directly or not, with each before those that follow it. `ModelList` keeps it. */
  ancestors: readonly Model[] = [];
  readonly #model: Model;

  constructor(model: Model) {
    this.#model = model;
  }

  /** Makes a link from the parent's present pose, for `replace`. */
  link(bone: number, parent: Model, parentBone: number): OutsideLink<Model> {
    const pose = Float32Array.of(0, 0, 0, 0, 0, 0, 1);
    if (this.#look(parent, parentBone)) pose.set(seen);
    return { bone, parent, parentBone, pose };
  }

  /** Takes other links. Call `ModelList.sortFollowers` afterwards. */
  replace(links: readonly OutsideLink<Model>[]): void {
    const { skeleton, frame } = this.#model;
    const { kernel, pointer, def } = skeleton;
    if (links.length + this.links.length === 0) return;
    for (const { bone } of this.links) kernel.exports.setParent(pointer, bone, def.bones[bone].parent);
    skeleton.reserveOutsideParents(links.length);
    this.links = links;
    links.forEach((link, i) => {
      kernel.exports.setParent(pointer, link.bone, def.bones.length + i);
      this.#place(link);
    });
    frame.invalidatePose();
  }

  /** Takes up the parents' present matrices, and says whether any has moved. The model must then be evaluated again. */
  follow(): boolean {
    let hasMoved = false;
    for (let i = 0; i < this.links.length && this.#model.frame.isActive; i++) {
      const link = this.links[i];
      if (!this.#look(link.parent, link.parentBone) || !takeSeen(link.pose)) continue;
      this.#place(link);
      hasMoved = true;
    }
    if (hasMoved) this.#model.frame.invalidatePose();
    return hasMoved;
  }

  /** Fills in `seen`, and says whether it is finite. An app may have written anything to the parent's matrices. */
  #look(parent: Model, bone: number): boolean {
    const { matrices } = parent.evaluator;
    const { root, host } = this.#model;
    root.update(host.readRoot());
    parent.root.update(parent.host.readRoot());
    for (let axis = 0; axis < 3; axis++) position[axis] = matrices[bone * MATRIX_WORDS + TRANSLATION + axis];
    vec3.transformMat4(position, vec3.transformMat4(position, position, parent.root.matrix), root.inverse);
    quat.multiply(rotation, parent.root.rotation, rotationOf(matrices, bone * MATRIX_WORDS, rotation));
    // A mirrored root's rotation is that in a scene mirrored along X.
    if (parent.root.isMirrored !== root.isMirrored) {
      rotation[1] = -rotation[1];
      rotation[2] = -rotation[2];
    }
    quat.normalize(rotation, quat.multiply(rotation, quat.conjugate(toModel, root.rotation), rotation));
    seen.set(position);
    seen.set(rotation, 3);
    return Number.isFinite(seen[0] + seen[1] + seen[2] + seen[3] + seen[4] + seen[5] + seen[6]);
  }

  #place({ bone, pose }: OutsideLink<Model>): void {
    const { kernel, pointer } = this.#model.skeleton;
    kernel.exports.placeOutsideParent(pointer, bone, pose[0], pose[1], pose[2], pose[3], pose[4], pose[5], pose[6]);
  }
}

/** Copies `seen` into a pose, and says whether that has changed it. */
function takeSeen(pose: Float32Array): boolean {
  let isSame = true;
  for (let i = 0; i < POSE_WORDS; i++) isSame &&= pose[i] === seen[i];
  if (!isSame) pose.set(seen);
  return !isSame;
}
