import { vec3 } from "gl-matrix";
import { NO_BONE } from "../skeleton/SkeletonDef.js";
import type { BoneFrames } from "./BoneFrames.js";
import { REST_TOLERANCE } from "./DampedSpring.js";
import type { GazeBones } from "./findBones.js";
import type { GazeSettings } from "./settings.js";
import type { Sight } from "./Sight.js";

/** A target that was let go is taken up again at this share of the release angle: 85° for 100°. */
const RECAPTURE_SHARE = 0.85;
/** The eyes' time constant, as a share of the head's. */
const EYE_SMOOTHING = 1 / 3;
/** A target nearer to the face than this lies in no direction (model units). */
const MIN_DISTANCE = 1e-3;
/** The room that a cosine is given for rounding, so that a release angle of π holds a target straight behind. */
const COSINE_TOLERANCE = 1e-9;

const UP = Float64Array.of(0, 1, 0);

const offset = new Float64Array(3);
const headUp = new Float64Array(3);
const chestUp = new Float64Array(3);

/** Decides whether the target is looked at, and moves the eyes' focus after it. */
export class TargetTracker {
  readonly #frames: BoneFrames;
  readonly #head: number;
  readonly #eye: number;
  readonly #chest: number;
  readonly #releaseCosine: number;
  readonly #recaptureCosine: number;
  readonly #timeConstant: number;
  /** Whether the focus was on the target, at the last update that had one. */
  isAtRest = false;
  readonly state = {
    lastTarget: { x: 0, y: 0, z: 0 },
    /** The focus as a direction and one over a distance: smoothed as a point, it would be slow to leave a far target. */
    line: { x: 0, y: 0, z: 0, nearness: 0 },
    isBehind: false,
    hasTarget: false,
  };

  /** @param chest The bone from whose front the release angle is measured. */
  constructor(frames: BoneFrames, bones: GazeBones, chest: number, { releaseAngle, smoothing }: GazeSettings) {
    this.#frames = frames;
    this.#head = bones.head;
    this.#eye = bones.leftEye === NO_BONE ? bones.rightEye : bones.leftEye;
    this.#chest = chest;
    this.#releaseCosine = Math.cos(releaseAngle) - COSINE_TOLERANCE;
    this.#recaptureCosine = Math.cos(releaseAngle * RECAPTURE_SHARE);
    this.#timeConstant = smoothing * EYE_SMOOTHING;
  }

  /** @param isLocated Whether `sight.target` has been set for this frame. */
  update(sight: Sight, isLocated: boolean): void {
    const { lastTarget, hasTarget: hadTarget } = this.state;
    sight.hasTarget = this.state.hasTarget = isLocated && this.#canSee(sight);
    if (!sight.hasTarget) return;
    sight.isTargetNew = !hadTarget;
    const { target, previousTarget } = sight;
    previousTarget[0] = lastTarget.x;
    previousTarget[1] = lastTarget.y;
    previousTarget[2] = lastTarget.z;
    lastTarget.x = target[0];
    lastTarget.y = target[1];
    lastTarget.z = target[2];
    this.#moveFocus(sight);
  }

  // This and the methods below do their own arithmetic, since a number that passes between functions may be boxed.
  #moveFocus({ origin, target, focus, isTargetNew, deltaTime }: Sight): void {
    const x = target[0] - origin[0];
    const y = target[1] - origin[1];
    const z = target[2] - origin[2];
    const nearness = 1 / Math.sqrt(x * x + y * y + z * z);
    const { line } = this.state;
    const lag =
      Math.abs(line.x - x * nearness) +
      Math.abs(line.y - y * nearness) +
      Math.abs(line.z - z * nearness) +
      Math.abs(line.nearness / nearness - 1);
    this.isAtRest = isTargetNew || this.#timeConstant === 0 || lag < REST_TOLERANCE;
    const kept = this.isAtRest ? 0 : Math.exp(-deltaTime / this.#timeConstant);
    const taken = (1 - kept) * nearness;
    line.x = line.x * kept + x * taken;
    line.y = line.y * kept + y * taken;
    line.z = line.z * kept + z * taken;
    line.nearness = line.nearness * kept + taken;
    const scale = 1 / (line.nearness * (Math.sqrt(line.x * line.x + line.y * line.y + line.z * line.z) || 1));
    focus[0] = origin[0] + line.x * scale;
    focus[1] = origin[1] + line.y * scale;
    focus[2] = origin[2] + line.z * scale;
  }

  #canSee({ origin, target }: Sight): boolean {
    this.#findOrigin(origin);
    this.#frames.toBone(this.#chest, vec3.subtract(offset, target, origin), offset);
    const distance = Math.sqrt(offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2]);
    if (!(distance > MIN_DISTANCE && distance < Infinity)) return false;
    this.state.isBehind = -offset[2] / distance < (this.state.isBehind ? this.#recaptureCosine : this.#releaseCosine);
    return !this.state.isBehind;
  }

  /**
   * Finds the point above the head's pivot at the height of the eyes. It is on the line of sight, and a turn hardly
   * moves it.
   */
  #findOrigin(result: vec3): void {
    const frames = this.#frames;
    frames.positionOf(this.#head, result);
    if (this.#eye === NO_BONE) return;
    vec3.subtract(offset, frames.positionOf(this.#eye, offset), result);
    vec3.normalize(headUp, frames.toModel(this.#head, UP, headUp));
    vec3.normalize(chestUp, frames.toModel(this.#chest, UP, chestUp));
    const height = offset[0] * headUp[0] + offset[1] * headUp[1] + offset[2] * headUp[2];
    for (let axis = 0; axis < 3; axis++) result[axis] += chestUp[axis] * height;
  }
}
