import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { RuntimeBone } from "../runtime/model/RuntimeBone.js";
import { DEGREE } from "./Angles.js";
import { chestOf } from "./createSegments.js";
import type { GazeBones } from "./findBones.js";
import { intoFrame, outOfFrame, positionOf } from "./frames.js";
import type { Settings } from "./settings.js";
import type { Sight } from "./Sight.js";

/** A target that was let go is taken up again at this part of the release angle: 85° for 100°. */
const RECAPTURE = 0.85;
/** The eyes' time constant, as a part of the head's. */
const EYE_SMOOTHING = 1 / 3;
/** A target nearer to the face than this lies in no direction (model units). */
const LEAST_DISTANCE = 1e-3;
/** Leaves room for rounding, so that a release angle of π holds a target straight behind. */
const SLACK = 1e-3 * DEGREE;

const toTarget = new Vector3();
const scratch = new Vector3();

/** Decides whether the target is looked at, and moves the eyes' focus after it. */
export class Attention {
  readonly #head: RuntimeBone;
  readonly #eye: RuntimeBone | null;
  readonly #chest: RuntimeBone | null;
  readonly #releaseAngle: number;
  readonly #timeConstant: number;
  readonly #lastTarget = new Vector3();
  /** The focus as a direction and one over a distance: smoothed as a point, it would be slow to leave a far target. */
  readonly #direction = new Vector3();
  #nearness = 0;
  #isBehind = false;

  constructor(bones: GazeBones, { releaseAngle, smoothing }: Settings) {
    this.#head = bones.head;
    this.#eye = bones.leftEye ?? bones.rightEye;
    this.#chest = chestOf(bones);
    this.#releaseAngle = releaseAngle + SLACK;
    this.#timeConstant = smoothing * EYE_SMOOTHING;
  }

  /** @param isLocated Whether `sight.target` has been set for this frame. */
  update(sight: Sight, isLocated: boolean): void {
    const hadTarget = sight.hasTarget;
    sight.hasTarget = isLocated && this.#canSee(sight);
    if (!sight.hasTarget) return;
    sight.isNew = !hadTarget;
    sight.previous.copyFrom(this.#lastTarget);
    this.#lastTarget.copyFrom(sight.target);

    const nearness = 1 / toTarget.length();
    const kept = sight.isNew || this.#timeConstant === 0 ? 0 : Math.exp(-sight.deltaTime / this.#timeConstant);
    Vector3.LerpToRef(toTarget.scaleInPlace(nearness), this.#direction, kept, this.#direction);
    this.#nearness = nearness + (this.#nearness - nearness) * kept;
    this.#direction
      .normalizeToRef(sight.focus)
      .scaleInPlace(1 / this.#nearness)
      .addInPlace(sight.origin);
  }

  #canSee({ origin, target }: Sight): boolean {
    this.#findOrigin(origin);
    const distance = target.subtractToRef(origin, toTarget).length();
    if (!(distance > LEAST_DISTANCE && distance < Infinity)) return false;
    const { x, y, z } = intoFrame(this.#chest, toTarget, scratch);
    const angle = Math.atan2(Math.sqrt(x * x + y * y), -z);
    this.#isBehind = !(angle <= this.#releaseAngle * (this.#isBehind ? RECAPTURE : 1));
    return !this.#isBehind;
  }

  /** Above the head's pivot at the height of the eyes: a point on the line of sight that a turn hardly moves. */
  #findOrigin(result: Vector3): void {
    positionOf(this.#head, result);
    if (!this.#eye) return;
    const up = outOfFrame(this.#head, toTarget.set(0, 1, 0), toTarget).normalize();
    const height = positionOf(this.#eye, scratch).subtractInPlace(result).dot(up);
    outOfFrame(this.#chest, scratch.set(0, 1, 0), scratch)
      .normalize()
      .scaleAndAddToRef(height, result);
  }
}
