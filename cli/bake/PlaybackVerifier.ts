import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { MmdWorkerModel, Pose, RuntimeBone } from "../../src/entries/index.js";
import type { RunningModel } from "../startModel.js";
import type { KeyedBone } from "./planBake.js";

/** Two poses of a bone are the same within this (units): under a millimetre, and far above rounding. */
const TOLERANCE = 0.01;

/** A bone may append from one that is placed after it. Each further pass mends one such link. */
const MAX_PASSES = 4;

/** What a key holds. */
export interface LocalPose {
  readonly shift: Vector3;
  readonly rotation: Quaternion;
}

/** A bone that the keys do not put where the simulation has it. */
export interface Stray {
  readonly bone: string;
  /** The most that its origin, or the tip of one of its unit axes, is off along an axis of the model. */
  readonly distance: number;
}

const matrix = new Matrix();
const position = new Vector3();
const rotation = new Quaternion();
const unused = new Vector3();

/**
 * Finds each frame's keys, and checks that they play back as simulated.
 *
 * The player is a second copy of the model, without physics, that plays what is kept of the motion. A hook puts its
 * keyed bones where the simulated model has them. The runtime takes morphs and appends into account, so the local poses
 * that result are the keys, and whatever still differs between the two models will differ on playback.
 */
export class PlaybackVerifier {
  readonly #player: RunningModel;
  readonly #simulated: MmdWorkerModel;
  readonly #keyed: readonly KeyedBone[];
  readonly #poses: readonly LocalPose[];
  readonly #worst: Float64Array;

  constructor(player: RunningModel, simulated: MmdWorkerModel, keyed: readonly KeyedBone[]) {
    this.#player = player;
    this.#simulated = simulated;
    this.#keyed = keyed;
    this.#poses = keyed.map(() => ({ shift: new Vector3(), rotation: new Quaternion() }));
    this.#worst = new Float64Array(simulated.runtimeBones.length);
    player.runtime.pauseAnimation();
    player.model.addPostSwapHook((pose) => this.#follow(pose));
  }

  /** Returns the keys of a frame, which the simulated model must be showing. The next call overwrites them. */
  solveKeys(frame: number): readonly LocalPose[] {
    this.#player.model.currentAnimation?.animate(frame);
    this.#player.frame();
    this.#worst.forEach((worst, bone) => (this.#worst[bone] = Math.max(worst, this.#distance(bone))));
    return this.#poses;
  }

  /** The bones that have been out of place in any frame so far. */
  strays(): Stray[] {
    return this.#simulated.runtimeBones
      .map(({ name }, bone) => ({ bone: name, distance: this.#worst[bone] }))
      .filter(({ distance }) => !(distance <= TOLERANCE));
  }

  #follow(pose: Pose): void {
    const bones = this.#player.model.runtimeBones;
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      for (const bone of this.#keyed) this.#place(pose, bone);
      if (this.#keyed.every(({ index }) => this.#isPlaced(pose, index))) break;
    }
    this.#keyed.forEach(({ index }, key) => readLocalPose(pose, bones[index], this.#poses[key]));
  }

  #place(pose: Pose, { index, precedesParent }: KeyedBone): void {
    const bone = this.#player.model.runtimeBones[index];
    this.#simulated.runtimeBones[index].getWorldMatrixToRef(matrix).decompose(undefined, rotation, position);
    pose.setModelRotation(bone, rotation);
    pose.setModelPosition(bone, position);
    if (!precedesParent || this.#isPlaced(pose, index)) return;
    pose.setLocalRotation(bone, rotation);
    pose.setLocalPosition(bone, position);
  }

  #isPlaced(pose: Pose, bone: number): boolean {
    // Reading the pose brings the bones' matrices up to date.
    pose.getModelPosition(this.#player.model.runtimeBones[bone], unused);
    return this.#distance(bone) < TOLERANCE / 10;
  }

  #distance(bone: number): number {
    const wanted = this.#simulated.runtimeBones[bone].worldMatrix;
    const reached = this.#player.model.runtimeBones[bone].worldMatrix;
    let most = 0;
    for (let i = 0; i < wanted.length; i++) most = Math.max(most, Math.abs(wanted[i] - reached[i]));
    return most;
  }
}

function readLocalPose(pose: Pose, bone: RuntimeBone, key: LocalPose): void {
  pose.getLocalPosition(bone, key.shift).subtractInPlace(bone.linkedBone.getRestMatrix().getTranslationToRef(position));
  // Some tools blend quaternions number by number, so each key takes the sign that is nearer to the last.
  pose.getLocalRotation(bone, rotation);
  rotation.scaleToRef(Quaternion.Dot(rotation, key.rotation) < 0 ? -1 : 1, key.rotation);
}
