import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { RuntimeBone } from "../../babylon/model/RuntimeBone.js";
import { chestOf } from "./createSegments.js";
import type { GazeBones } from "./findBones.js";
import { intoFrame, positionOf } from "./frames.js";
import type { Settings } from "./settings.js";
import type { Sight } from "./Sight.js";

/** A target that was let go is taken up again at this part of the release angle: 85° for 100°. */
const RECAPTURE = 0.85;
/** The eyes' time constant, as a part of the head's. */
const EYE_SMOOTHING = 1 / 3;
/** A target nearer to the face than this lies in no direction (model units). */
const MIN_DISTANCE = 1e-3;
/** Leaves room for rounding, so that a release angle of π holds a target straight behind. */
const SLACK = 1e-9;

/** Stands for the chest of a head that has no parent. */
const UPRIGHT = Float32Array.from(Matrix.Identity().m);

const toTarget = new Vector3();

/** Decides whether the target is looked at, and moves the eyes' focus after it. */
export class Attention {
  readonly #head: RuntimeBone;
  readonly #eye: RuntimeBone | null;
  readonly #chest: RuntimeBone | null;
  readonly #releaseCosine: number;
  readonly #recaptureCosine: number;
  readonly #timeConstant: number;
  readonly #lastTarget = new Vector3();
  /** The focus as a direction and one over a distance: smoothed as a point, it would be slow to leave a far target. */
  readonly #line = { x: 0, y: 0, z: 0, nearness: 0 };
  #isBehind = false;

  constructor(bones: GazeBones, { releaseAngle, smoothing }: Settings) {
    this.#head = bones.head;
    this.#eye = bones.leftEye ?? bones.rightEye;
    this.#chest = chestOf(bones);
    this.#releaseCosine = Math.cos(releaseAngle) - SLACK;
    this.#recaptureCosine = Math.cos(releaseAngle * RECAPTURE);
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
    this.#moveFocus(sight);
  }

  // This and the methods below work on plain numbers: one that is passed to a Babylon function may be boxed.
  #moveFocus({ origin, target, focus, isNew, deltaTime }: Sight): void {
    const kept = isNew || this.#timeConstant === 0 ? 0 : Math.exp(-deltaTime / this.#timeConstant);
    const x = target.x - origin.x;
    const y = target.y - origin.y;
    const z = target.z - origin.z;
    const taken = (1 - kept) / Math.sqrt(x * x + y * y + z * z);
    const line = this.#line;
    line.x = line.x * kept + x * taken;
    line.y = line.y * kept + y * taken;
    line.z = line.z * kept + z * taken;
    line.nearness = line.nearness * kept + taken;
    const scale = 1 / (line.nearness * (Math.sqrt(line.x * line.x + line.y * line.y + line.z * line.z) || 1));
    focus.x = origin.x + line.x * scale;
    focus.y = origin.y + line.y * scale;
    focus.z = origin.z + line.z * scale;
  }

  #canSee({ origin, target }: Sight): boolean {
    this.#findOrigin(origin);
    const { x, y, z } = intoFrame(this.#chest, target.subtractToRef(origin, toTarget), toTarget);
    const distance = Math.sqrt(x * x + y * y + z * z);
    if (!(distance > MIN_DISTANCE && distance < Infinity)) return false;
    this.#isBehind = -z / distance < (this.#isBehind ? this.#recaptureCosine : this.#releaseCosine);
    return !this.#isBehind;
  }

  /** Above the head's pivot at the height of the eyes: a point on the line of sight that a turn hardly moves. */
  #findOrigin(result: Vector3): void {
    positionOf(this.#head, result);
    if (!this.#eye) return;
    const head = this.#head.worldMatrix;
    const eye = this.#eye.worldMatrix;
    const chest = this.#chest?.worldMatrix ?? UPRIGHT;
    const height = (eye[12] - head[12]) * head[4] + (eye[13] - head[13]) * head[5] + (eye[14] - head[14]) * head[6];
    const scales = Math.sqrt(
      (head[4] * head[4] + head[5] * head[5] + head[6] * head[6]) *
        (chest[4] * chest[4] + chest[5] * chest[5] + chest[6] * chest[6]),
    );
    result.x += (chest[4] * height) / scales;
    result.y += (chest[5] * height) / scales;
    result.z += (chest[6] * height) / scales;
  }
}
