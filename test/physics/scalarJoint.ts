// One step of one Bullet six-axis spring joint, in plain f64, a row at a time.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { AXES, PASSES, STEP } from "./Lab.js";

const ERROR_REDUCTION = 0.475;

const clamp = (value, lower, upper) => Math.min(Math.max(value, lower), upper);

export function frameOf(body, frame) {
  const arm = frame.position.applyRotationQuaternion(body.rotation);
  const [x, y, z] = AXES.map((axis) => axis.applyRotationQuaternion(body.rotation.multiply(frame.rotation)));
  return { arm, origin: body.position.add(arm), x, y, z };
}

export function spinFrom({ mass, inertia, rotation }, torque) {
  if (mass === 0) return Vector3.Zero();
  const own = torque.applyRotationQuaternion(rotation.conjugate());
  return own.divide(new Vector3(...inertia)).applyRotationQuaternion(rotation);
}

/** The speed that an axis at coordinate q aims for, and the bounds of its impulse. */
export function demand(q, axes, i, limitReduction = ERROR_REDUCTION, springReduction = ERROR_REDUCTION) {
  const [lower, upper, stiffness] = [axes.lower[i], axes.upper[i], axes.stiffness[i]];
  if (lower <= upper && (q < lower || q > upper)) {
    const target = (-limitReduction * (q - clamp(q, lower, upper))) / STEP;
    const bounds = lower === upper ? [-Infinity, Infinity] : q < lower ? [0, Infinity] : [-Infinity, 0];
    return { isViolated: true, target, bounds };
  }
  const speed = (-stiffness * q) / (PASSES * STEP);
  const reach = (speed * STEP) / springReduction;
  const share = lower > upper ? 1 : reach === 0 ? 0 : Math.min(1, ((reach < 0 ? lower : upper) - q) / reach);
  const cap = Math.abs(stiffness * q) * STEP;
  return { isViolated: false, target: share * speed, bounds: [-cap, cap] };
}

/** The velocities that two bodies, which do not yet spin, have after the step. */
export function solveJoint(bodyA, bodyB, { frameA, frameB, linear, angular, usesFrameOffset }) {
  const [A, B] = [frameOf(bodyA, frameA), frameOf(bodyB, frameB)];
  const [wA, wB] = [bodyA, bodyB].map(({ mass }) => (mass ? 1 / mass : 0));

  const angles = [
    Math.atan2(-A.z.dot(B.y), A.z.dot(B.z)),
    Math.asin(A.z.dot(B.x)),
    Math.atan2(-A.y.dot(B.x), A.x.dot(B.x)),
  ];
  const aboutY = A.z.cross(B.x).normalize();
  const turning = [aboutY.cross(A.z), aboutY, B.x.cross(aboutY)].map((axis, i) => {
    const arm = axis.normalizeToNew().negate();
    return { n: Vector3.Zero(), a: arm, b: arm, total: 0, ...demand(angles[i], angular, i) };
  });
  const sliding = [A.x, A.y, A.z].map((n, i) => {
    const isShared = usesFrameOffset && wA * wB === 0 && turning.every((row, k) => k === i || row.isViolated);
    const a = A.arm.cross(n).scale(isShared ? wB / (wA + wB) : 1);
    const b = B.arm.cross(n).scale(isShared ? wA / (wA + wB) : 1);
    return { n, a, b, total: 0, ...demand(n.dot(B.origin.subtract(A.origin)), linear, i) };
  });

  const [first, second] = [bodyA, bodyB].map(({ mass, velocity }) => ({
    velocity: mass ? velocity.clone() : Vector3.Zero(),
    spin: Vector3.Zero(),
  }));
  for (let pass = 0; pass < PASSES; pass++) {
    for (const row of usesFrameOffset ? [...turning, ...sliding] : [...sliding, ...turning]) {
      const { n, a, b } = row;
      const [spinA, spinB] = [spinFrom(bodyA, a), spinFrom(bodyB, b)];
      const speed = n.dot(second.velocity.subtract(first.velocity)) + b.dot(second.spin) - a.dot(first.spin);
      const softness = n.lengthSquared() * (wA + wB) + a.dot(spinA) + b.dot(spinB);
      const impulse = clamp(row.total + (row.target - speed) / softness, ...row.bounds) - row.total;
      row.total += impulse;
      first.velocity.subtractInPlace(n.scale(wA * impulse));
      first.spin.subtractInPlace(spinA.scale(impulse));
      second.velocity.addInPlace(n.scale(wB * impulse));
      second.spin.addInPlace(spinB.scale(impulse));
    }
  }
  return [first, second];
}
