import { type ReadonlyVec3, vec3 } from "gl-matrix";
import type { RotationEditor } from "../hooks/PoseEditor.js";
import type { KernelSkeleton } from "../skeleton/KernelSkeleton.js";
import { NO_BONE } from "../skeleton/SkeletonDef.js";
import { Angles, anglesTowards, clampAngles, quaternionOf } from "./Angles.js";
import type { BoneFrames } from "./BoneFrames.js";
import type { GazeBones } from "./findBones.js";
import { influence, localInfluence } from "./influence.js";
import type { Sight } from "./Sight.js";

/** An eye that takes a smaller share of the both-eyes bone's turn than this is not driven by that bone. */
const MIN_RATIO = 1e-3;

const direction = new Float64Array(3);
const rotation = new Float64Array(4);

interface Eye {
  readonly bone: number;
  /** The bone that the eye turns in: the nearest above it that no eye bone moves. */
  readonly socket: number;
  /** The share of the both-eyes bone's turn that reaches this eye, which the author chose to suit its pivot; or 0. */
  readonly ratio: number;
  /** The share of the other eye's turn that reaches this one. */
  readonly crosstalk: number;
  /** The angles at which the eye is to look. */
  readonly goal: Angles;
  /** The angles that the eye's own bone adds. */
  readonly own: Angles;
}

/**
 * Turns the both-eyes bone (両目) by what the eyes have in common, and each eye by the rest. The angles are those that
 * a viewer sees.
 */
export class Eyes {
  readonly #frames: BoneFrames;
  readonly #head: number;
  readonly #bothEyes: number;
  readonly #eyes: readonly Eye[];
  readonly #limit: Readonly<Angles>;
  readonly #common = new Angles();

  constructor(skeleton: KernelSkeleton, frames: BoneFrames, bones: GazeBones, limit: Readonly<Angles>) {
    const { hierarchy } = skeleton;
    const pair = [bones.leftEye, bones.rightEye].filter((bone) => bone !== NO_BONE);
    const isDriven = (bone: number): boolean =>
      [bones.bothEyes, ...pair].some((driver) => localInfluence(skeleton, driver, bone) !== 0);
    this.#eyes = pair.map((bone): Eye => ({
      bone,
      socket: hierarchy.parentOf(hierarchy.lineage(bone).findLast(isDriven) ?? bone),
      ratio: ratioOf(skeleton, bones.bothEyes, bone),
      crosstalk: influence(skeleton, pair.find((other) => other !== bone) ?? NO_BONE, bone),
      goal: new Angles(),
      own: new Angles(),
    }));
    this.#bothEyes = pair.length === 0 || this.#eyes.some(({ ratio }) => ratio !== 0) ? bones.bothEyes : NO_BONE;
    this.#frames = frames;
    this.#head = bones.head;
    this.#limit = limit;
  }

  /** The angles, which the eyes hold while a gaze without a target fades. */
  get state(): object {
    return { common: this.#common, own: { ...this.#eyes.map(({ own }) => own) } };
  }

  /** Works out the angles that put the eyes on the sight's focus, offset by a saccade. */
  plan({ focus }: Sight, saccade: Readonly<Angles>): void {
    const eyes = this.#eyes;
    const common = this.#common;
    if (eyes.length === 0) {
      // The both-eyes bone is a handle that floats anywhere, so its own position says nothing.
      if (this.#bothEyes !== NO_BONE) this.#aim(this.#head, this.#head, focus, saccade, common);
      return;
    }
    common.yaw = common.pitch = 0;
    for (let i = 0; i < eyes.length; i++) {
      const { bone, socket, goal } = eyes[i];
      this.#aim(bone, socket, focus, saccade, goal);
      common.yaw += goal.yaw / eyes.length;
      common.pitch += goal.pitch / eyes.length;
    }
    for (let i = 0; i < eyes.length; i++) {
      const { goal, ratio, own } = eyes[i];
      own.yaw = ratio === 0 ? goal.yaw : (goal.yaw - common.yaw) * ratio;
      own.pitch = ratio === 0 ? goal.pitch : (goal.pitch - common.pitch) * ratio;
    }
    for (let i = 0; i < eyes.length; i++) {
      const { crosstalk, own } = eyes[i];
      const other = eyes[eyes.length - 1 - i].own;
      own.yaw -= other.yaw * crosstalk;
      own.pitch -= other.pitch * crosstalk;
    }
  }

  /** Blends the eye bones from the motion's keys to the planned angles, by the sight's strength. */
  write(editor: RotationEditor, { strength }: Sight): void {
    const eyes = this.#eyes;
    if (this.#bothEyes !== NO_BONE)
      editor.setLocalRotation(this.#bothEyes, quaternionOf(this.#common, rotation), strength);
    for (let i = 0; i < eyes.length; i++)
      editor.setLocalRotation(eyes[i].bone, quaternionOf(eyes[i].own, rotation), strength);
  }

  #aim(from: number, socket: number, focus: ReadonlyVec3, saccade: Readonly<Angles>, result: Angles): void {
    vec3.subtract(direction, focus, this.#frames.positionOf(from, direction));
    anglesTowards(this.#frames.toBone(socket, direction, direction), result);
    result.yaw += saccade.yaw;
    result.pitch += saccade.pitch;
    clampAngles(result, this.#limit);
  }
}

/** Returns the share of the both-eyes bone's turn that reaches an eye, or 1 where the eyes are turned directly. */
export function eyeRatioOf(skeleton: KernelSkeleton, { bothEyes, leftEye, rightEye }: GazeBones): number {
  return ratioOf(skeleton, bothEyes, leftEye === NO_BONE ? rightEye : leftEye) || 1;
}

function ratioOf(skeleton: KernelSkeleton, bothEyes: number, eye: number): number {
  const ratio = influence(skeleton, bothEyes, eye);
  return Math.abs(ratio) < MIN_RATIO ? 0 : ratio;
}
