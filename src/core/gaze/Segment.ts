import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Pose } from "../../babylon/Pose.js";
import type { RuntimeBone } from "../../babylon/model/RuntimeBone.js";
import { type Angles, anglesTowards, clamp } from "./Angles.js";
import { intoFrame, outOfFrame } from "./frames.js";
import type { Joint } from "./Joint.js";
import type { Sight } from "./Sight.js";
import { Spring } from "./Spring.js";

const FORWARD = new Vector3(0, 0, -1);

const direction = new Vector3();
const goal: Angles = { yaw: 0, pitch: 0 };
const from = new Quaternion();
const turn = new Quaternion();

export interface SegmentDef {
  /** The bone from which its angles are measured. */
  readonly base: RuntimeBone | null;
  /** The bone whose direction replaces the motion's. With none, the turn is added to the motion. */
  readonly tip: RuntimeBone | null;
  /** Parents first. Their shares add up to 1. */
  readonly joints: readonly Joint[];
  /** The part of the way to the target that it goes. */
  readonly reach: number;
  readonly limit: Readonly<Angles>;
  readonly smoothing: number;
}

/** Bones that turn together within one limit: the upper body, or neck and head. */
export class Segment {
  readonly #def: SegmentDef;
  readonly #yaw: Spring;
  readonly #pitch: Spring;
  readonly #lastGoal: Angles = { yaw: 0, pitch: 0 };

  constructor(def: SegmentDef) {
    this.#def = def;
    this.#yaw = new Spring(def.smoothing);
    this.#pitch = new Spring(def.smoothing);
  }

  /** Works out this frame's turn, and takes it out of the sight's points. */
  plan(sight: Sight): void {
    const { base, joints } = this.#def;
    if (sight.hasTarget) this.#track(sight);
    const { x, y, z, w } = this.#turnInBase(sight.strength);
    const angle = 2 * Math.atan2(Math.sqrt(x * x + y * y + z * z), w);
    // With one axis for all joints, their turns add up exactly, whatever bones lie between them.
    const axis = outOfFrame(base, direction.set(x, y, z), direction).normalize();
    for (let i = 0; i < joints.length; i++) {
      joints[i].plan(axis, angle);
      joints[i].undo(sight.focus);
      if (this.#def.tip) continue;
      joints[i].undo(sight.target);
      joints[i].undo(sight.previous);
    }
  }

  write(pose: Pose): void {
    const { joints } = this.#def;
    for (let i = 0; i < joints.length; i++) joints[i].write(pose);
  }

  #track(sight: Sight): void {
    const last = this.#lastGoal;
    // Only the target's own movement is smoothed. The body's is made up for at once, or the head would dart away
    // whenever a motion loops, is sought or is removed. Not so behind the back, where the goal changes sides.
    if (!sight.isNew && this.#aim(sight.origin, sight.previous, goal)) {
      this.#yaw.value += goal.yaw - last.yaw;
      this.#pitch.value += goal.pitch - last.pitch;
    }
    this.#aim(sight.origin, sight.target, last);
    if (sight.wasIdle) {
      this.#yaw.rest(last.yaw);
      this.#pitch.rest(last.pitch);
    }
    this.#yaw.follow(last.yaw, sight.deltaTime);
    this.#pitch.follow(last.pitch, sight.deltaTime);
  }

  /** Returns whether the point is in front. */
  #aim(origin: Vector3, point: Vector3, result: Angles): boolean {
    const { base, limit, reach } = this.#def;
    anglesTowards(intoFrame(base, point.subtractToRef(origin, direction), direction), result);
    result.yaw = clamp(result.yaw, limit.yaw / reach);
    result.pitch = clamp(result.pitch, limit.pitch / reach);
    return direction.z <= 0;
  }

  /** From the motion's yaw and pitch towards the gaze's, which keeps the motion's tilt. */
  #turnInBase(strength: number): Quaternion {
    const { base, tip, limit, reach } = this.#def;
    let ownYaw = 0;
    let ownPitch = 0;
    if (tip) {
      const { x, y, z } = intoFrame(base, outOfFrame(tip, FORWARD, direction), direction);
      ownYaw = Math.atan2(-x, -z);
      ownPitch = Math.atan2(y, Math.sqrt(x * x + z * z));
    }
    const yaw = clamp(ownYaw + (this.#yaw.value - ownYaw) * reach, limit.yaw);
    const pitch = clamp(ownPitch + (this.#pitch.value - ownPitch) * reach, limit.pitch);
    Quaternion.RotationYawPitchRollToRef(ownYaw, ownPitch, 0, from);
    Quaternion.RotationYawPitchRollToRef(
      ownYaw + (yaw - ownYaw) * strength,
      ownPitch + (pitch - ownPitch) * strength,
      0,
      turn,
    );
    return turn.multiplyInPlace(from.conjugateInPlace());
  }
}
