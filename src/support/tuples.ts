export type Vec3 = readonly [x: number, y: number, z: number];

export type Quat = readonly [x: number, y: number, z: number, w: number];

export type Four = readonly [number, number, number, number];

/** A rigid transform: a rotation, and then a translation. */
export interface Transform {
  readonly position: Vec3;
  readonly rotation: Quat;
}
