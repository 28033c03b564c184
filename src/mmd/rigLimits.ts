// Bounds on what a rig may cost to prepare. The heaviest published ones have about 550 bodies and 950 joints.
import type { PmxModel } from "./PmxModel.js";

export const MAX_RIG_BODIES = 16_384;
export const MAX_RIG_JOINTS = 32_768;

/** Refuses a rig with more bodies or joints than the limits. */
export function checkRigSize({ rigidBodies, joints }: PmxModel): void {
  const check = (count: number, most: number, things: string): void => {
    if (count <= most) return;
    throw new RangeError(
      `The model has ${count} ${things}, and the limit is ${most}. It can be had with buildPhysics: false.`,
    );
  };
  check(rigidBodies.length, MAX_RIG_BODIES, "rigid bodies");
  check(joints.length, MAX_RIG_JOINTS, "joints");
}
