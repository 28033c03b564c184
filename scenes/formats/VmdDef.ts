import type { Vec3, Vec4 } from "./tuples.js";

/** The Bézier handles of the segment that ends at a key, each from 0 to 1. The file keeps them in 127ths. */
export type VmdCurve = readonly [x1: number, y1: number, x2: number, y2: number];

/** One curve for all channels, or a curve for some. The rest are linear. */
export type VmdCurves<Channel extends string> = VmdCurve | Partial<Record<Channel, VmdCurve>>;

/** A motion. Frames are whole numbers, 30 to the second. */
export interface VmdDef {
  /** Default: 2. */
  format?: 1 | 2;
  modelName?: string;
  boneKeys?: readonly VmdBoneKeyDef[];
  morphKeys?: readonly VmdMorphKeyDef[];
  cameraKeys?: readonly VmdCameraKeyDef[];
  propertyKeys?: readonly VmdPropertyKeyDef[];
}

export interface VmdBoneKeyDef {
  bone: string;
  frame: number;
  /** The offset from the bind position. */
  position?: Vec3;
  /** A quaternion (x, y, z, w). */
  rotation?: Vec4;
  curve?: VmdCurves<"x" | "y" | "z" | "rotation">;
  /** Default: true. "legacy" keeps curve data in the switch's two bytes, as old versions of MMD do. */
  physics?: boolean | "legacy";
}

export interface VmdMorphKeyDef {
  morph: string;
  frame: number;
  weight: number;
}

export interface VmdCameraKeyDef {
  frame: number;
  /** Default: (0, 10, 0). */
  target?: Vec3;
  /** Euler angles in radians. */
  rotation?: Vec3;
  /** Negative in front of the target. Default: -45. */
  distance?: number;
  /** Whole degrees. Default: 30. */
  fov?: number;
  curve?: VmdCurves<"x" | "y" | "z" | "rotation" | "distance" | "fov">;
}

export interface VmdPropertyKeyDef {
  frame: number;
  /** Default: true. */
  visible?: boolean;
  /** Switches, by the name of the IK bone. */
  ik?: Readonly<Record<string, boolean>>;
}
