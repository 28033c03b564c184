import type { Vec3 } from "../formats/index.js";

export const X_AXIS: Vec3 = [1, 0, 0];
export const UP: Vec3 = [0, 1, 0];
/** MMD models face -Z, with their left at +X. */
export const FORWARD: Vec3 = [0, 0, -1];

export const add = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a: Vec3, factor: number): Vec3 => [a[0] * factor, a[1] * factor, a[2] * factor];
export const addScaled = (a: Vec3, b: Vec3, factor: number): Vec3 => add(a, scale(b, factor));
export const mix = (a: Vec3, b: Vec3, t: number): Vec3 => addScaled(a, subtract(b, a), t);
export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (a: Vec3): number => Math.sqrt(dot(a, a));
export const distance = (a: Vec3, b: Vec3): number => length(subtract(a, b));
export const normalize = (a: Vec3): Vec3 => scale(a, 1 / (length(a) || 1));

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** The level direction at an azimuth, which runs from the front (0) towards the model's left (π/2). */
export const outward = (azimuth: number): Vec3 => [Math.sin(azimuth), 0, -Math.cos(azimuth)];
