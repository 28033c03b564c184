import { Vec4 } from "../../math/vec3";

/**
 * A vector or a quaternion in double precision, which lies in a record. Its methods work in place, and call code that is
 * not inlined: a rig is planned once, when the size of the code counts for more than its speed.
 */
@shared
@value
export class Doubles {
  x: f64;
  y: f64;
  z: f64;
  /** Zero in a vector. */
  w: f64;

  @operator("[]") get(axis: i32): f64 {
    return load<f64>(changetype<usize>(this) + axis * sizeof<f64>());
  }

  @operator("[]=") set(axis: i32, value: f64): void {
    store<f64>(changetype<usize>(this) + axis * sizeof<f64>(), value);
  }

  dot(other: Doubles): f64 {
    return this.x * other.x + this.y * other.y + this.z * other.z;
  }

  /** Becomes the vector `a + b * factor`. */
  setSum(a: Doubles, b: Doubles, factor: f64): void {
    for (let axis = 0; axis < 3; axis++) this[axis] = a[axis] + b[axis] * factor;
  }

  /** Becomes a vector along one axis. */
  setAlong(axis: i32, length: f64): void {
    memory.fill(changetype<usize>(this), 0, offsetof<Doubles>());
    this[axis] = length;
  }

  /** Turns this vector by a rotation, or back by it if `sense` is −1. */
  rotate(rotation: Doubles, sense: f64): void {
    rotateVector(changetype<usize>(this), changetype<usize>(rotation), sense);
  }

  /** Becomes the rotation that turns by `first` and then by `rotation`, or back by that if `sense` is −1. */
  setProduct(rotation: Doubles, sense: f64, first: Doubles): void {
    multiply(changetype<usize>(this), changetype<usize>(rotation), sense, changetype<usize>(first));
  }

  widen(v: Vec4): void {
    store<v128>(changetype<usize>(this), f64x2.promote_low_f32x4(v));
    this.z = f32x4.extract_lane(v, 2);
  }

  /** The four numbers in single precision. */
  narrow(): Vec4 {
    const xy = f32x4.demote_f64x2_zero(load<v128>(changetype<usize>(this)));
    const zw = f32x4.demote_f64x2_zero(load<v128>(changetype<usize>(this), sizeof<v128>()));
    return v128.shuffle<f32>(xy, zw, 0, 1, 4, 5);
  }
}

function rotateVector(vector: usize, rotation: usize, sense: f64): void {
  const v = changetype<Doubles>(vector);
  const q = changetype<Doubles>(rotation);
  const qx = q.x * sense;
  const qy = q.y * sense;
  const qz = q.z * sense;
  const x = 2 * (qy * v.z - qz * v.y);
  const y = 2 * (qz * v.x - qx * v.z);
  const z = 2 * (qx * v.y - qy * v.x);
  v.x = v.x + x * q.w + (qy * z - qz * y);
  v.y = v.y + y * q.w + (qz * x - qx * z);
  v.z = v.z + z * q.w + (qx * y - qy * x);
}

function multiply(result: usize, second: usize, sense: f64, first: usize): void {
  const product = changetype<Doubles>(result);
  const a = changetype<Doubles>(second);
  const b = changetype<Doubles>(first);
  const ax = a.x * sense;
  const ay = a.y * sense;
  const az = a.z * sense;
  const x = b.x;
  const y = b.y;
  const z = b.z;
  product.x = a.w * x + ax * b.w + ay * z - az * y;
  product.y = a.w * y + ay * b.w + az * x - ax * z;
  product.z = a.w * z + az * b.w + ax * y - ay * x;
  product.w = a.w * b.w - ax * x - ay * y - az * z;
}
