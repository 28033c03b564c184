import { add, length, scale, subtract } from "../../src/support/algebra.js";
import type { Vec3 } from "../formats/index.js";

export { add, cross, dot, length, scale, subtract } from "../../src/support/algebra.js";

export const X_AXIS: Vec3 = [1, 0, 0];
export const UP: Vec3 = [0, 1, 0];
/** MMD models face -Z, with their left at +X. */
export const FORWARD: Vec3 = [0, 0, -1];

export const addScaled = (a: Vec3, b: Vec3, factor: number): Vec3 => add(a, scale(b, factor));
export const mix = (a: Vec3, b: Vec3, t: number): Vec3 => addScaled(a, subtract(b, a), t);
export const distance = (a: Vec3, b: Vec3): number => length(subtract(a, b));
export const normalize = (a: Vec3): Vec3 => scale(a, 1 / (length(a) || 1));

/** The level direction at an azimuth, which runs from the front (0) towards the model's left (π/2). */
export const outward = (azimuth: number): Vec3 => [Math.sin(azimuth), 0, -Math.cos(azimuth)];
