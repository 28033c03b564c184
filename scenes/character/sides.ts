import type { Vec3 } from "../formats/index.js";

export interface Side {
  /** The prefix of its bones' names. */
  readonly name: "左" | "右";
  readonly englishName: "left" | "right";
  /** The sign of X on this side. */
  readonly sign: 1 | -1;
  readonly mirrored: boolean;
}

const LEFT: Side = { name: "左", englishName: "left", sign: 1, mirrored: false };
const RIGHT: Side = { name: "右", englishName: "right", sign: -1, mirrored: true };
export const SIDES = [LEFT, RIGHT] as const;

/** Carries a vector given for the left side over to `side`. */
export const onSide = (side: Side, [x, y, z]: Vec3): Vec3 => [side.sign * x, y, z];
