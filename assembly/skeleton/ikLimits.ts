// An IK link's limits apply to the Euler angles of its whole local rotation.
import { PI, splat } from "../math/floats";
import { Mat4 } from "../math/Mat4";
import { Quat, multiply } from "../math/quat";
import { atan2, complement, cos, sin } from "../math/trig";
import { Vec3, vec3 } from "../math/vec3";
import { EulerOrder, IkLink } from "./IkChain";

/** The limit (rad) on the middle Euler angle, which keeps clear of gimbal lock at 90°. */
const MAX_MIDDLE_ANGLE: f32 = (88 * PI) / 180;

/**
 * Clamps the Euler angles of a rotation to a link's limits.
 *
 * @param reflects Whether an angle past a limit is mirrored back inside, if it fits. That is what bends a straight
 * knee.
 */
export function limitRotation(rotation: Quat, link: IkLink, reflects: bool): Quat {
  const angles = toEuler(rotation, link.order);
  const clamped = angles.clamp(link.lower, link.upper);
  const mirrored = clamped + (clamped - angles);
  const fits = (mirrored >= link.lower) & (mirrored <= link.upper);
  return fromEuler(reflects ? fits.choose(mirrored, clamped) : clamped, link.order);
}

function toEuler(rotation: Quat, order: EulerOrder): Vec3 {
  const m = Mat4.compose(rotation, splat(0));
  let sines: Vec3;
  let cosines: Vec3;
  if (order == EulerOrder.YXZ) {
    sines = vec3(-m.z.y(), m.z.x(), m.x.y());
    cosines = vec3(complement(m.z).y(), m.z.z(), m.y.y());
  } else if (order == EulerOrder.ZYX) {
    sines = vec3(m.y.z(), -m.x.z(), m.x.y());
    cosines = vec3(m.z.z(), complement(m.x).z(), m.x.x());
  } else {
    sines = vec3(m.y.z(), m.z.x(), -m.y.x());
    cosines = vec3(m.y.y(), m.x.x(), complement(m.y).x());
  }
  // The orders are numbered by their middle axis.
  const bound = i32x4.eq(i32x4.splat(order), i32x4(0, 1, 2, 3)).choose(splat(MAX_MIDDLE_ANGLE), splat(PI));
  return atan2(sines, cosines).clamp(-bound, bound);
}

function fromEuler(angles: Vec3, order: EulerOrder): Quat {
  const sines = sin(angles * splat(0.5));
  const cosines = cos(angles * splat(0.5));
  const x = (sines * vec3(1, 0, 0)).withW(cosines.xxxx());
  const y = (sines * vec3(0, 1, 0)).withW(cosines.yyyy());
  const z = (sines * vec3(0, 0, 1)).withW(cosines.zzzz());
  if (order == EulerOrder.YXZ) return multiply(multiply(y, x), z);
  return order == EulerOrder.ZYX ? multiply(multiply(z, y), x) : multiply(multiply(x, z), y);
}
