export type Vec2 = readonly [number, number];
export type Vec3 = readonly [number, number, number];
export type Vec4 = readonly [number, number, number, number];

export const ZERO: Vec3 = [0, 0, 0];

/** The quaternion (x, y, z, w) that turns nothing. */
export const IDENTITY: Vec4 = [0, 0, 0, 1];
