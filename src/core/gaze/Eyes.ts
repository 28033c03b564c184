import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Pose } from "../../babylon/Pose.js";
import type { RuntimeBone } from "../../babylon/model/RuntimeBone.js";
import { type Angles, anglesTowards, clamp } from "./Angles.js";
import type { GazeBones } from "./findBones.js";
import { intoFrame, positionOf } from "./frames.js";
import { influence, lineage, localInfluence } from "./influence.js";
import type { Sight } from "./Sight.js";

/** An eye that takes less of 両目 than this is not driven by it. */
const MIN_RATIO = 1e-3;

const direction = new Vector3();
const rotation = new Quaternion();

interface Eye extends Angles {
  readonly bone: RuntimeBone;
  /** What it turns in: the nearest bone above it that no eye bone moves. */
  readonly socket: RuntimeBone | null;
  /** The part of 両目's turn that reaches it, which the author chose to suit its pivot; 0 if none does. */
  readonly ratio: number;
  /** The part of the other eye's turn that reaches it. */
  readonly echo: number;
  /** What its own bone adds. */
  readonly own: Angles;
}

/** Turns 両目 by what the eyes have in common, and each eye by the rest. Angles are those that a viewer sees. */
export class Eyes {
  readonly #head: RuntimeBone;
  readonly #both: RuntimeBone | null;
  readonly #eyes: readonly Eye[];
  readonly #limit: Readonly<Angles>;
  readonly #common: Angles = { yaw: 0, pitch: 0 };

  constructor({ head, bothEyes, leftEye, rightEye }: GazeBones, limit: Readonly<Angles>) {
    const pair = [leftEye, rightEye].filter((bone) => bone !== null);
    const drivers = bothEyes ? [bothEyes, ...pair] : pair;
    this.#eyes = pair.map((bone): Eye => {
      const links = lineage(bone);
      const highest = links.findLast((link) => drivers.some((driver) => localInfluence(driver, link) !== 0)) ?? bone;
      const ratio = bothEyes ? influence(bothEyes, bone) : 0;
      const other = pair.find((eye) => eye !== bone);
      return {
        yaw: 0,
        pitch: 0,
        bone,
        socket: highest.parentBone,
        ratio: Math.abs(ratio) < MIN_RATIO ? 0 : ratio,
        echo: other ? influence(other, bone) : 0,
        own: { yaw: 0, pitch: 0 },
      };
    });
    this.#both = pair.length === 0 || this.#eyes.some(({ ratio }) => ratio !== 0) ? bothEyes : null;
    this.#head = head;
    this.#limit = limit;
  }

  /** @param offset A saccade. */
  plan({ focus }: Sight, offset: Readonly<Angles>): void {
    const eyes = this.#eyes;
    const common = this.#common;
    if (eyes.length === 0) {
      // 両目 is a handle that floats anywhere, so its own position says nothing.
      if (this.#both) this.#aim(this.#head, this.#head, focus, offset, common);
      return;
    }
    common.yaw = common.pitch = 0;
    for (let i = 0; i < eyes.length; i++) {
      const eye = eyes[i];
      this.#aim(eye.bone, eye.socket, focus, offset, eye);
      common.yaw += eye.yaw / eyes.length;
      common.pitch += eye.pitch / eyes.length;
    }
    for (let i = 0; i < eyes.length; i++) {
      const { yaw, pitch, ratio, own } = eyes[i];
      own.yaw = ratio === 0 ? yaw : (yaw - common.yaw) * ratio;
      own.pitch = ratio === 0 ? pitch : (pitch - common.pitch) * ratio;
    }
    for (let i = 0; i < eyes.length; i++) {
      const { echo, own } = eyes[i];
      const other = eyes[eyes.length - 1 - i].own;
      own.yaw -= other.yaw * echo;
      own.pitch -= other.pitch * echo;
    }
  }

  /** Blends from the motion's own eye keys. */
  write(pose: Pose, strength: number): void {
    const eyes = this.#eyes;
    if (this.#both) pose.setLocalRotation(this.#both, rotationOf(this.#common), strength);
    for (let i = 0; i < eyes.length; i++) pose.setLocalRotation(eyes[i].bone, rotationOf(eyes[i].own), strength);
  }

  #aim(from: RuntimeBone, socket: RuntimeBone | null, focus: Vector3, offset: Readonly<Angles>, result: Angles): void {
    focus.subtractToRef(positionOf(from, direction), direction);
    anglesTowards(intoFrame(socket, direction, direction), result);
    result.yaw = clamp(result.yaw + offset.yaw, this.#limit.yaw);
    result.pitch = clamp(result.pitch + offset.pitch, this.#limit.pitch);
  }
}

function rotationOf({ yaw, pitch }: Angles): Quaternion {
  return Quaternion.RotationYawPitchRollToRef(yaw, pitch, 0, rotation);
}

/** The part of 両目's turn that reaches an eye, or 1 where the eyes are turned directly. */
export function eyeRatioOf({ bothEyes, leftEye, rightEye }: GazeBones): number {
  const eye = leftEye ?? rightEye;
  const ratio = bothEyes && eye ? influence(bothEyes, eye) : 0;
  return Math.abs(ratio) < MIN_RATIO ? 1 : ratio;
}
