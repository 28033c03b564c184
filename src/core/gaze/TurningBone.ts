import { quat, vec3 } from "gl-matrix";
import type { RotationEditor } from "../hooks/PoseEditor.js";
import type { BoneDef } from "../skeleton/SkeletonDef.js";
import type { BoneFrames } from "./BoneFrames.js";

const axis = new Float64Array(3);
const pivot = new Float64Array(3);
const rotation = new Float64Array(4);

/** A bone that makes its share of a `TurnGroup`'s turn, on top of what the motion gives it. */
export class TurningBone {
  readonly #frames: BoneFrames;
  readonly #bone: number;
  readonly #share: number;
  readonly #gain: number;
  /** Whether the turn is made in the parent's frame. A morph acts before the local rotation and an append after it. */
  readonly #turnsInParent: boolean;
  /** The bone in whose frame the turn is made. */
  readonly #frame: number;
  /** The turn that the bone's local rotation gets. */
  readonly #localTurn = new Float64Array(4);
  /** The inverse of the bone's turn, in model space. */
  readonly #inverse = new Float64Array(4);

  /** @param gain How far the head turns for each radian of this bone: not 1 if the bones between append from it. */
  constructor(frames: BoneFrames, bone: number, { parent, append }: BoneDef, share: number, gain: number) {
    this.#frames = frames;
    this.#bone = bone;
    this.#share = share;
    this.#gain = gain;
    this.#turnsInParent = !!append?.rotation;
    this.#frame = this.#turnsInParent ? parent : bone;
  }

  /** Works out the bone's share of the group's turn, given as a unit axis in model space and then an angle (rad). */
  plan(axisAngle: Float64Array): void {
    const half = (axisAngle[3] * this.#share) / 2;
    const sine = Math.sin(half);
    const localSine = Math.sin(half / this.#gain);
    vec3.normalize(axis, this.#frames.toBone(this.#frame, axisAngle, axis));
    for (let i = 0; i < 3; i++) {
      this.#inverse[i] = -axisAngle[i] * sine;
      this.#localTurn[i] = axis[i] * localSine;
    }
    this.#inverse[3] = Math.cos(half);
    this.#localTurn[3] = Math.cos(half / this.#gain);
  }

  /** Moves a point so that the unturned bone sees it as the turned bone will see the original. */
  applyInverseTo(point: vec3): void {
    vec3.subtract(point, point, this.#frames.positionOf(this.#bone, pivot));
    vec3.add(point, vec3.transformQuat(point, point, this.#inverse), pivot);
  }

  /** Adds the planned turn to the pose. */
  write(editor: RotationEditor): void {
    editor.getLocalRotation(this.#bone, rotation);
    if (this.#turnsInParent) quat.multiply(rotation, this.#localTurn, rotation);
    else quat.multiply(rotation, rotation, this.#localTurn);
    editor.setLocalRotation(this.#bone, rotation);
  }
}
