import type { Pose, WorldScene } from "../../scenes/worlds.js";

/** A rigid-body engine on one thread, at its default solver settings. */
export interface Engine {
  readonly name: string;
  build(scene: WorldScene): Simulation | Promise<Simulation>;
}

export interface Simulation {
  /** All that is timed: one step of the solver, and nothing that the script does per body. */
  step(): void | Promise<void>;
  /** Fills in every body of the scene, static ones too, by `writePose`. */
  readPoses(poses: Float32Array): void;
  dispose(): void;
}

/** A position, then a quaternion with w last. */
export const FLOATS_PER_POSE = 7;
const ROTATION = 3;

export function writePose(poses: Float32Array, body: number, { position, rotation }: Pose): void {
  poses.set(position, FLOATS_PER_POSE * body);
  poses.set(rotation, FLOATS_PER_POSE * body + ROTATION);
}

export function readPose(poses: Float32Array, body: number): Pose {
  const [x, y, z, qx, qy, qz, qw] = poses.subarray(FLOATS_PER_POSE * body, FLOATS_PER_POSE * (body + 1));
  return { position: [x, y, z], rotation: [qx, qy, qz, qw] };
}
