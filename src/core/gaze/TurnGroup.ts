import { type ReadonlyVec3, quat, vec3 } from "gl-matrix";
import type { RotationEditor } from "../hooks/PoseEditor.js";
import { NO_BONE } from "../skeleton/SkeletonDef.js";
import { Angles, anglesTowards, clampAngles, quaternionOf } from "./Angles.js";
import type { BoneFrames } from "./BoneFrames.js";
import { DampedSpring } from "./DampedSpring.js";
import type { Sight } from "./Sight.js";
import type { TurningBone } from "./TurningBone.js";

const FORWARD = Float64Array.of(0, 0, -1);

const direction = new Float64Array(3);
const fromMotion = new Float64Array(4);
const turn = new Float64Array(4);
const axisAngle = new Float64Array(4);
const motion = new Angles();
const wanted = new Angles();

export interface TurnGroupDef {
  /** The bone from which the group's angles are measured, or `NO_BONE` for model space. */
  readonly base: number;
  /** The bone whose direction replaces the motion's. With `NO_BONE`, the turn is added to the motion. */
  readonly tip: number;
  /** The bones that turn, parents first. Their shares add up to 1. */
  readonly bones: readonly TurningBone[];
  /** The share of the way to the target that the group goes. */
  readonly reach: number;
  readonly limit: Readonly<Angles>;
  /** The time constant with which the group follows the target (ms). */
  readonly smoothing: number;
}

/** Bones that turn together within one limit: the upper body, or neck and head. */
export class TurnGroup {
  readonly #frames: BoneFrames;
  readonly #def: TurnGroupDef;
  /** The angles to a target at which the group, going its share of the way, meets its limit. */
  readonly #goalLimit: Readonly<Angles>;
  readonly state: { readonly yaw: DampedSpring; readonly pitch: DampedSpring };

  constructor(frames: BoneFrames, def: TurnGroupDef) {
    this.#frames = frames;
    this.#def = def;
    this.#goalLimit = { yaw: def.limit.yaw / def.reach, pitch: def.limit.pitch / def.reach };
    this.state = { yaw: new DampedSpring(def.smoothing), pitch: new DampedSpring(def.smoothing) };
  }

  get name(): string {
    return this.#def.tip === NO_BONE ? "upperBody" : "head";
  }

  get isAtRest(): boolean {
    return this.state.yaw.isAtRest && this.state.pitch.isAtRest;
  }

  /** Works out this frame's turn, and takes it out of the sight's points. */
  plan(sight: Sight): void {
    const { base, tip, bones } = this.#def;
    if (sight.hasTarget) this.#followTarget(sight);
    this.#findTurn(sight);
    // With one axis for all bones, their turns add up exactly, whatever bones lie between them.
    vec3.normalize(axisAngle, this.#frames.toModel(base, turn, axisAngle));
    axisAngle[3] = 2 * Math.atan2(Math.sqrt(turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2]), turn[3]);
    for (let i = 0; i < bones.length; i++) {
      bones[i].plan(axisAngle);
      bones[i].applyInverseTo(sight.focus);
      if (tip !== NO_BONE) continue;
      bones[i].applyInverseTo(sight.target);
      bones[i].applyInverseTo(sight.previousTarget);
    }
  }

  /** Adds the planned turn to the pose. */
  write(editor: RotationEditor): void {
    const { bones } = this.#def;
    for (let i = 0; i < bones.length; i++) bones[i].write(editor);
  }

  #followTarget(sight: Sight): void {
    const { yaw, pitch } = this.state;
    // Only the target's own movement is smoothed. The model's is made up for at once, or the head would dart away
    // whenever a motion loops, is sought or is removed. Not so behind the back, where the goal changes sides.
    if (!sight.isTargetNew && this.#aim(sight.origin, sight.previousTarget, wanted)) {
      yaw.value += wanted.yaw - yaw.goal;
      pitch.value += wanted.pitch - pitch.goal;
    }
    this.#aim(sight.origin, sight.target, wanted);
    yaw.goal = wanted.yaw;
    pitch.goal = wanted.pitch;
    if (sight.wasIdle) {
      yaw.snapToGoal();
      pitch.snapToGoal();
    }
    yaw.advance(sight);
    pitch.advance(sight);
  }

  /** Finds the angles from the base to a point, within the limit. Returns whether the point is in front. */
  #aim(origin: ReadonlyVec3, point: ReadonlyVec3, result: Angles): boolean {
    this.#frames.toBone(this.#def.base, vec3.subtract(direction, point, origin), direction);
    clampAngles(anglesTowards(direction, result), this.#goalLimit);
    return direction[2] <= 0;
  }

  /**
   * Sets `turn`, in the base's frame. It leads from the motion's yaw and pitch to the gaze's, and keeps the motion's
   * roll.
   */
  #findTurn({ strength, keepMotion }: Sight): void {
    const { base, tip, limit, reach } = this.#def;
    motion.yaw = motion.pitch = 0;
    if (tip !== NO_BONE) {
      this.#frames.toBone(base, this.#frames.toModel(tip, FORWARD, direction), direction);
      motion.yaw = Math.atan2(-direction[0], -direction[2]);
      motion.pitch = Math.atan2(direction[1], Math.sqrt(direction[0] * direction[0] + direction[2] * direction[2]));
    }
    wanted.yaw = motion.yaw + (this.state.yaw.value - motion.yaw * (1 - keepMotion)) * reach;
    wanted.pitch = motion.pitch + (this.state.pitch.value - motion.pitch * (1 - keepMotion)) * reach;
    clampAngles(wanted, limit);
    wanted.yaw = motion.yaw + (wanted.yaw - motion.yaw) * strength;
    wanted.pitch = motion.pitch + (wanted.pitch - motion.pitch) * strength;
    quat.conjugate(fromMotion, quaternionOf(motion, fromMotion));
    quat.multiply(turn, quaternionOf(wanted, turn), fromMotion);
  }
}
