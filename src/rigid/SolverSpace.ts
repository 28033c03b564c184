import { ZERO } from "../support/algebra.js";
import { type Rotation, type Vector, newVector } from "../support/vectors.js";
import type { Transform, Vec3 } from "../support/tuples.js";

/** Three or four numbers that a conversion fills in. */
type Numbers = number[];

/**
 * How the app's coordinates map to the solver's. They are the same, except in a model's world, which runs in that
 * model's units about a point near it, and is mirrored along X if the model is.
 */
export class SolverSpace {
  static readonly PLAIN = new SolverSpace(ZERO, 1, false);

  /** The solver's origin, in the app's coordinates as mirrored. */
  readonly origin: Vec3;
  /** How many of the app's units make one of the solver's. */
  readonly scale: number;
  /** The factor on X: −1 if mirrored, and otherwise 1. */
  readonly mirror: number;

  constructor(origin: Vec3, scale: number, isMirrored: boolean) {
    this.origin = origin;
    this.scale = scale;
    this.mirror = isMirrored ? -1 : 1;
  }

  /** Converts a point into the solver's coordinates. */
  point<Result extends Numbers>({ x, y, z }: Readonly<Vector>, result: Result): Result {
    result[0] = (this.mirror * x - this.origin[0]) / this.scale;
    result[1] = (y - this.origin[1]) / this.scale;
    result[2] = (z - this.origin[2]) / this.scale;
    return result;
  }

  /** Converts an offset, a velocity, a force or an impulse. */
  vector<Result extends Numbers>({ x, y, z }: Readonly<Vector>, result: Result): Result {
    result[0] = (this.mirror * x) / this.scale;
    result[1] = y / this.scale;
    result[2] = z / this.scale;
    return result;
  }

  /** Converts an axial vector, whose unit holds this many `lengths`: 0 for an angular velocity, 2 for a torque. */
  axial<Result extends Numbers>({ x, y, z }: Readonly<Vector>, lengths: 0 | 2, result: Result): Result {
    const factor = lengths === 0 ? 1 : 1 / (this.scale * this.scale);
    result[0] = x * factor;
    result[1] = this.mirror * y * factor;
    result[2] = this.mirror * z * factor;
    return result;
  }

  /** Converts a rotation, and brings it to unit length. */
  rotation<Result extends Numbers>({ x, y, z, w }: Readonly<Rotation>, result: Result): Result {
    const size = Math.sqrt(x * x + y * y + z * z + w * w);
    result[0] = x / size;
    result[1] = (this.mirror * y) / size;
    result[2] = (this.mirror * z) / size;
    result[3] = w / size;
    return result;
  }

  /** Converts a frame that is given within a body. */
  local({ position: [x, y, z], rotation: [qx, qy, qz, qw] }: Transform): Transform {
    const { mirror, scale } = this;
    return { position: [(mirror * x) / scale, y / scale, z / scale], rotation: [qx, mirror * qy, mirror * qz, qw] };
  }

  // The methods below convert the solver's numbers into the app's coordinates.

  localFrom(frame: Transform): Transform {
    return new SolverSpace(ZERO, 1 / this.scale, this.mirror < 0).local(frame);
  }

  pointFrom(values: ArrayLike<number>, at: number, result: Vector): Vector {
    result.x = this.mirror * (values[at] * this.scale + this.origin[0]);
    result.y = values[at + 1] * this.scale + this.origin[1];
    result.z = values[at + 2] * this.scale + this.origin[2];
    return result;
  }

  /** Converts a vector back. Give a `scale` of 1 for a direction. */
  vectorFrom(values: ArrayLike<number>, at: number, scale = this.scale): Vector {
    return newVector(this.mirror * values[at] * scale, values[at + 1] * scale, values[at + 2] * scale);
  }

  spinFrom(values: ArrayLike<number>, at: number, result: Vector): Vector {
    result.x = values[at];
    result.y = this.mirror * values[at + 1];
    result.z = this.mirror * values[at + 2];
    return result;
  }

  rotationFrom(values: ArrayLike<number>, at: number, result: Rotation): Rotation {
    this.spinFrom(values, at, result);
    result.w = values[at + 3];
    return result;
  }
}

export const newVec3 = (): [number, number, number] => [0, 0, 0];
export const newQuat = (): [number, number, number, number] => [0, 0, 0, 1];
