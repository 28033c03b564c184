import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Pose } from "../../babylon/Pose.js";
import type { RuntimeBone } from "../../babylon/model/RuntimeBone.js";
import { intoFrame, positionOf } from "./frames.js";

const ownAxis = new Vector3();
const pivot = new Vector3();
const rotation = new Quaternion();

/** A bone that makes its share of a turn, on top of what the motion gives it. */
export class Joint {
  readonly #bone: RuntimeBone;
  readonly #share: number;
  readonly #gain: number;
  /** For the bone's local rotation. */
  readonly #turn = new Quaternion();
  /** In model space. */
  readonly #inverse = new Quaternion();

  /** @param gain How far the head turns for each radian of this bone: not 1 if the bones between append from it. */
  constructor(bone: RuntimeBone, share: number, gain: number) {
    this.#bone = bone;
    this.#share = share;
    this.#gain = gain;
  }

  /** Takes the whole turn, about a unit axis in model space. */
  plan(axis: Vector3, angle: number): void {
    const bone = this.#bone;
    const half = (angle * this.#share) / 2;
    const sine = -Math.sin(half);
    this.#inverse.set(axis.x * sine, axis.y * sine, axis.z * sine, Math.cos(half));
    const { x, y, z } = intoFrame(bone.appendedRotation ? bone.parentBone : bone, axis, ownAxis).normalize();
    const ownSine = Math.sin(half / this.#gain);
    this.#turn.set(x * ownSine, y * ownSine, z * ownSine, Math.cos(half / this.#gain));
  }

  /** Moves a point so that the unturned bone sees it as the turned bone will see the original. */
  undo(point: Vector3): void {
    point
      .subtractInPlace(positionOf(this.#bone, pivot))
      .applyRotationQuaternionInPlace(this.#inverse)
      .addInPlace(pivot);
  }

  write(pose: Pose): void {
    pose.getLocalRotation(this.#bone, rotation);
    // A morph acts before the local rotation and an append after it, so the turn goes on the side that is free.
    if (this.#bone.appendedRotation) this.#turn.multiplyToRef(rotation, rotation);
    else rotation.multiplyInPlace(this.#turn);
    pose.setLocalRotation(this.#bone, rotation);
  }
}
