// Where the figure's joints and features are, in MMD units. Paired ones are given for the left side.
import type { Vec3 } from "../formats/index.js";
import { radians } from "../math/curves.js";
import { addScaled } from "../math/vector.js";

export const CENTER: Vec3 = [0, 8, 0];
export const WAIST: Vec3 = [0, 12.1, 0];
export const CHEST: Vec3 = [0, 13.2, 0];
export const NECK: Vec3 = [0, 15.2, 0.1];
export const HEAD: Vec3 = [0, 15.95, 0.1];
export const SKULL_CENTER: Vec3 = [0, 17.85, 0.1];
export const CHIN_Y = 15.66;
export const CROWN_Y = 19.5;

/** Far behind the iris, so that a turn of a few degrees slides it a good way across the eye. */
export const EYE_PIVOT: Vec3 = [0.42, 17.1, -0.3];

export const HIP: Vec3 = [0.72, 10.3, 0];
export const KNEE: Vec3 = [0.72, 5.9, -0.1];
export const ANKLE: Vec3 = [0.72, 1.1, 0.1];
export const TOE: Vec3 = [0.72, 0, -1.3];

export const COLLARBONE: Vec3 = [0.3, 14.8, 0.1];
export const SHOULDER: Vec3 = [1.2, 14.55, 0.1];

const ARM_DROP = radians(38);
export const ARM_DIRECTION: Vec3 = [Math.cos(ARM_DROP), -Math.sin(ARM_DROP), 0];
export const BACK_OF_HAND: Vec3 = [Math.sin(ARM_DROP), Math.cos(ARM_DROP), 0];

/** Distances from the shoulder. */
export const ELBOW_REACH = 2.3;
export const WRIST_REACH = 4.45;

export const alongArm = (reach: number): Vec3 => addScaled(SHOULDER, ARM_DIRECTION, reach);
