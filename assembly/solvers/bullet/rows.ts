// A row constrains one relative speed u of two bodies A and B (Catto, Iterative Dynamics with Temporal Coherence):
//
//   u = n · (vB − vA) + b · ωB − a · ωA
//   K = wA + wB + a · WA a + b · WB b
//
// Each pass adds the impulse (target − u) / K, and keeps the row's total within its bounds.
// Every type here holds four rows, which share no dynamic body.
import { InverseMassx4, Velocityx4 } from "../../body/BodyQuad";
import { Floats, TINY, one, splat } from "../../math/floats";
import { Vec3x4 } from "../../math/Vec3x4";

/** The effective mass 1 / K of a row, or zero if K is so small that the row cannot move its bodies. */
export function effectiveMass(k: Floats, minK: Floats): Floats {
  return (one() / k) & (k > minK);
}

/** The speed that a row aims for, and its accumulated impulse. */
@value
export class RowImpulse {
  target: Floats;
  total: Floats;

  /**
   * Accumulates the impulse that brings `speed` to the target, keeps the total within bounds, and returns the change.
   */
  next(speed: Floats, mass: Floats, lower: Floats, upper: Floats): Floats {
    const before = this.total;
    const total = (before + this.target * mass - speed * mass).clamp(lower, upper);
    this.total = total;
    return total - before;
  }
}

/** A row along a direction, with a lever arm on each body. */
@value
export class LinearRow {
  n: Vec3x4;
  a: Vec3x4;
  b: Vec3x4;
  /** WA a and WB b: the angular velocity that a unit impulse gives each body. */
  spinA: Vec3x4;
  spinB: Vec3x4;
  mass: Floats;

  prepare(n: Vec3x4, a: Vec3x4, b: Vec3x4, inverseA: InverseMassx4, inverseB: InverseMassx4): void {
    const spinA = inverseA.angular * a;
    const spinB = inverseB.angular * b;
    this.n = n;
    this.a = a;
    this.b = b;
    this.spinA = spinA;
    this.spinB = spinB;
    this.mass = effectiveMass(inverseA.linear + inverseB.linear + a.dot(spinA) + b.dot(spinB), splat(TINY));
  }

  speed(a: Velocityx4, b: Velocityx4): Floats {
    return this.n.dot(b.linear - a.linear) + (this.b.dot(b.angular) - this.a.dot(a.angular));
  }

  apply(impulse: Floats, a: Velocityx4, inverseMassA: Floats, b: Velocityx4, inverseMassB: Floats): void {
    a.linear -= this.n * (inverseMassA * impulse);
    b.linear += this.n * (inverseMassB * impulse);
    a.angular -= this.spinA * impulse;
    b.angular += this.spinB * impulse;
  }
}
