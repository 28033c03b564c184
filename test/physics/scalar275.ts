// A step by the equations of Bullet 2.75, in plain f64, a row at a time. It takes nothing from the profiles' table.
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { GRAVITY, PASSES, STEP } from "./Lab.js";
import { demand, frameOf, spinFrom } from "./scalarJoint.js";

const JOINT_ERROR_REDUCTION = 0.5;
const ERROR_REDUCTION = 0.2;

const inverseMass = ({ mass }) => (mass ? 1 / mass : 0);
const pointVelocity = ({ velocity, spin }, arm) => velocity.add(spin.cross(arm));

/** Gravity, the cap on spin, and then damping. */
function accelerate(body) {
  const { velocity, spin, linearDamping = 0, angularDamping = 0 } = body;
  const cap = Math.min(1, Math.PI / 2 / (spin.length() * STEP));
  body.velocity = velocity.add(new Vector3(0, -GRAVITY * STEP, 0)).scale((1 - linearDamping) ** STEP);
  body.spin = spin.scale(cap * (1 - angularDamping) ** STEP);
}

function move(body) {
  const speed = body.spin.length();
  const half = Math.min(speed * STEP, Math.PI / 4) / 2;
  // Bullet bounds the angle, and not the vector that it takes the axis from.
  const axis = body.spin.scale(half ? (Math.sin(half) * STEP) / (2 * half) : 0);
  body.position = body.position.add(body.velocity.scale(STEP));
  body.rotation = new Quaternion(axis.x, axis.y, axis.z, Math.cos(half)).multiply(body.rotation).normalize();
}

/** The linear rows, with both arms to B's origin, and then the angular ones. */
function jointRows({ A, B, frameA, frameB, linear, angular }) {
  const [a, b] = [frameOf(A, frameA), frameOf(B, frameB)];
  const ask = (q, axes, i) => demand(q, axes, i, JOINT_ERROR_REDUCTION, ERROR_REDUCTION);
  const sliding = [a.x, a.y, a.z].map((n, i) => ({
    n,
    a: b.origin.subtract(A.position).cross(n),
    b: b.arm.cross(n),
    ...ask(n.dot(b.origin.subtract(a.origin)), linear, i),
  }));
  const angles = [
    Math.atan2(-a.z.dot(b.y), a.z.dot(b.z)),
    Math.asin(a.z.dot(b.x)),
    Math.atan2(-a.y.dot(b.x), a.x.dot(b.x)),
  ];
  const aboutY = a.z.cross(b.x);
  const turning = [aboutY.cross(a.z), aboutY, b.x.cross(aboutY)].map((axis, i) => {
    const arm = axis.normalizeToNew().negate();
    return { n: Vector3.Zero(), a: arm, b: arm, ...ask(angles[i], angular, i) };
  });
  return [...sliding, ...turning].map((row) => ({ ...row, A, B, total: 0 }));
}

/** The normal row and the friction row of a point between two spheres, which has been there for `age` steps. */
function contactRows({ A, B, age }) {
  const between = B.position.subtract(A.position);
  const n = between.normalizeToNew();
  const distance = between.length() - A.shape.radius - B.shape.radius;
  const [armA, armB] = [n.scale(A.shape.radius), n.scale(-B.shape.radius)];
  const relative = pointVelocity(B, armB).subtract(pointVelocity(A, armA));
  const bounce = age > 2 ? 0 : Math.max(0, -A.restitution * B.restitution * n.dot(relative));
  const along = (n, target) => ({ A, B, n, a: armA.cross(n), b: armB.cross(n), target, total: 0 });
  const normal = { ...along(n, bounce - (ERROR_REDUCTION * distance) / STEP), bounds: [0, Infinity] };
  const sliding = relative.subtract(n.scale(n.dot(relative)));
  return { normal, tangent: along(sliding.normalize(), 0), friction: A.friction * B.friction };
}

function solveRow(row, [lower, upper] = row.bounds) {
  const { A, B, n, a, b } = row;
  const [spinA, spinB] = [spinFrom(A, a), spinFrom(B, b)];
  const speed = n.dot(B.velocity.subtract(A.velocity)) + b.dot(B.spin) - a.dot(A.spin);
  const k = n.lengthSquared() * (inverseMass(A) + inverseMass(B)) + a.dot(spinA) + b.dot(spinB);
  const impulse = Math.min(Math.max(row.total + (row.target - speed) / k, lower), upper) - row.total;
  row.total += impulse;
  A.velocity = A.velocity.subtract(n.scale(inverseMass(A) * impulse));
  A.spin = A.spin.subtract(spinA.scale(impulse));
  B.velocity = B.velocity.add(n.scale(inverseMass(B) * impulse));
  B.spin = B.spin.add(spinB.scale(impulse));
}

/** Steps the bodies in place, under gravity. Joints and contacts name their bodies as `A` and `B`. */
export function step275(bodies, { joints = [], contacts = [] } = {}) {
  const dynamic = bodies.filter(({ mass }) => mass > 0);
  dynamic.forEach(accelerate);
  const rows = joints.flatMap(jointRows);
  const points = contacts.map(contactRows);
  for (let pass = 0; pass < PASSES; pass++) {
    for (const row of [...rows, ...points.map(({ normal }) => normal)]) solveRow(row);
    for (const { normal, tangent, friction } of points)
      if (friction * normal.total > 0) solveRow(tangent, [-friction * normal.total, friction * normal.total]);
  }
  dynamic.forEach(move);
}
