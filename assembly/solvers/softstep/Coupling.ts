// What contacts and joints have in common: two bodies that meet at a point, rA and rB from their centres.
//
//   relative velocity     u = vB + ωB × rB − vA − ωA × rA,   Ω = ωB − ωA
//   impulse P, twist L    vB += mB P,   ωB += WB (rB × P + L),   and the opposite for A
import { Body } from "../../body/Body";
import { BodyQuad, Velocityx4 } from "../../body/BodyQuad";
import { Mask } from "../../math/floats";
import { Symmetricx4 } from "../../math/Symmetricx4";
import { Vec3x4 } from "../../math/Vec3x4";

/** One side of four couplings. */
@value
export class Side {
  offset: Vec3x4;
  /** The inverse mass along each axis, and the inverse inertia. */
  mobility: Vec3x4;
  turning: Symmetricx4;
  bodies: BodyQuad;
  sinks: BodyQuad;

  /** Keeps the lanes outside the mask from being pushed. */
  yieldWhere(mask: Mask): void {
    this.mobility = this.mobility & mask;
    this.turning = Symmetricx4.of(this.turning.diagonal & mask, this.turning.opposite & mask);
  }

  assign(a: Body, b: Body, c: Body, d: Body): void {
    this.bodies.setLanes(a, b, c, d);
    this.sinks.setSinksOf(this.bodies);
    this.mobility = Vec3x4.gather(a.mobility, b.mobility, c.mobility, d.mobility);
    this.turning = this.bodies.response.angular;
  }

  /** The velocity that an impulse gives the point itself, and the spin. */
  answerToPush(impulse: Vec3x4): Velocityx4 {
    const spin = this.turning * this.offset.cross(impulse);
    return Velocityx4.of(this.mobility.times(impulse) + spin.cross(this.offset), spin);
  }

  change(impulse: Velocityx4): Velocityx4 {
    const twist = this.offset.cross(impulse.linear) + impulse.angular;
    return Velocityx4.of(this.mobility.times(impulse.linear), this.turning * twist);
  }
}

@value
export class Coupling {
  a: Side;
  b: Side;

  /** (u, Ω), of velocities or of small moves. */
  relative(a: Velocityx4, b: Velocityx4): Velocityx4 {
    return Velocityx4.of(b.at(this.b.offset) - a.at(this.a.offset), b.angular - a.angular);
  }

  /** What an impulse at the point adds to (u, Ω). */
  answerToPush(impulse: Vec3x4): Velocityx4 {
    return this.a.answerToPush(impulse) + this.b.answerToPush(impulse);
  }

  /** The matrix that takes a twist to what it adds to Ω. */
  get turning(): Symmetricx4 {
    return this.a.turning + this.b.turning;
  }

  /** Stores these velocities, with (P, L) applied. */
  apply(impulse: Velocityx4, a: Velocityx4, b: Velocityx4): void {
    this.a.sinks.velocity = a - this.a.change(impulse);
    this.b.sinks.velocity = b + this.b.change(impulse);
  }
}
