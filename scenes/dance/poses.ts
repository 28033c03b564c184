import type { Vec3 } from "../formats/index.js";

/** A left arm's pose, relative to the chest. The right arm takes its mirror image. */
export interface ArmPose {
  /** Where the upper arm and the forearm point. They are never parallel: their plane is the elbow's. */
  upper: Vec3;
  fore: Vec3;
  /** Degrees by which the hand rolls about the forearm, and bends back. */
  roll: number;
  flex: number;
}

export const ARMS = {
  /** Held clear of the skirt, with the hand turned out. */
  low: { upper: [0.6, -0.8, 0.08], fore: [0.68, -0.68, -0.25], roll: 0, flex: 28 },
  open: { upper: [0.78, -0.6, -0.05], fore: [0.85, -0.1, -0.5], roll: 25, flex: 25 },
  wing: { upper: [1, -0.05, 0.05], fore: [0.92, 0.25, -0.25], roll: 30, flex: -20 },
  high: { upper: [0.8, 0.5, -0.3], fore: [0.58, 0.78, -0.35], roll: 0, flex: 15 },
  offer: { upper: [0.4, -0.45, -0.8], fore: [0.35, 0.1, -0.92], roll: -80, flex: 15 },
  heart: { upper: [0.35, -0.82, -0.45], fore: [-0.4, 0.66, -0.62], roll: 20, flex: 10 },
  cheek: { upper: [0.45, -0.6, -0.66], fore: [-0.12, 0.93, -0.35], roll: 30, flex: 45 },
  waveIn: { upper: [0.85, -0.3, -0.42], fore: [0.02, 0.92, -0.38], roll: 70, flex: 10 },
  waveOut: { upper: [0.88, -0.25, -0.36], fore: [0.6, 0.75, -0.3], roll: 50, flex: 10 },
  hip: { upper: [0.78, -0.58, 0.22], fore: [-0.55, -0.62, -0.5], roll: 0, flex: 55 },
} satisfies Record<string, ArmPose>;

/** A foot's offset from where it stands at rest, and how far its toe points down, in degrees. */
export type FootPose = readonly [x: number, y: number, z: number, point?: number];

/** The pose struck on a beat. Sideways amounts are positive towards her left, and angles are in degrees. */
export interface Pose {
  /** The sideways shift of her weight. */
  x: number;
  /** How far she sinks. Default: a soft knee. */
  dip?: number;
  /** The sideways lean of her chest; hips and head answer it. */
  lean: number;
  /** The turn of her chest. */
  face?: number;
  bow?: number;
  /** The turn of her whole body, feet and all. */
  spin?: number;
  /** Left, then right. */
  feet: readonly [FootPose, FootPose];
  arms: readonly [ArmPose, ArmPose];
}

export function mirrored(pose: Pose): Pose {
  const across = ([x, ...rest]: FootPose): FootPose => [-x, ...rest];
  return {
    ...pose,
    x: -pose.x,
    lean: -pose.lean,
    face: -(pose.face ?? 0),
    feet: [across(pose.feet[1]), across(pose.feet[0])],
    arms: [pose.arms[1], pose.arms[0]],
  };
}
