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
export class JacobianSide {
  offset: Vec3x4;
  /** The inverse mass along each axis, and the inverse inertia. */
  inverseMassByAxis: Vec3x4;
  inverseInertia: Symmetricx4;
  bodies: BodyQuad;
  outputs: BodyQuad;

  /** Keeps the lanes outside the mask from being pushed. */
  keepMovableWhere(mask: Mask): void {
    this.inverseMassByAxis = this.inverseMassByAxis & mask;
    this.inverseInertia = Symmetricx4.of(this.inverseInertia.diagonal & mask, this.inverseInertia.opposite & mask);
  }

  assign(a: Body, b: Body, c: Body, d: Body): void {
    this.bodies.setLanes(a, b, c, d);
    this.outputs.setOutputsOf(this.bodies);
    this.inverseMassByAxis = Vec3x4.gather(
      a.inverseMassByAxis,
      b.inverseMassByAxis,
      c.inverseMassByAxis,
      d.inverseMassByAxis,
    );
    this.inverseInertia = this.bodies.inverseMass.angular;
  }

  /** The velocity that an impulse gives the point itself, and the spin. */
  responseTo(impulse: Vec3x4): Velocityx4 {
    const spin = this.inverseInertia * this.offset.cross(impulse);
    return Velocityx4.of(this.inverseMassByAxis.times(impulse) + spin.cross(this.offset), spin);
  }

  velocityChange(impulse: Velocityx4): Velocityx4 {
    const angularImpulse = this.offset.cross(impulse.linear) + impulse.angular;
    return Velocityx4.of(this.inverseMassByAxis.times(impulse.linear), this.inverseInertia * angularImpulse);
  }
}

@value
export class PointJacobian {
  a: JacobianSide;
  b: JacobianSide;

  /** (u, Ω), of velocities or of small moves. */
  relative(a: Velocityx4, b: Velocityx4): Velocityx4 {
    return Velocityx4.of(b.at(this.b.offset) - a.at(this.a.offset), b.angular - a.angular);
  }

  /** What an impulse at the point adds to (u, Ω). */
  responseTo(impulse: Vec3x4): Velocityx4 {
    return this.a.responseTo(impulse) + this.b.responseTo(impulse);
  }

  /** The matrix that takes a twist to what it adds to Ω. */
  get inverseInertia(): Symmetricx4 {
    return this.a.inverseInertia + this.b.inverseInertia;
  }

  /** Stores these velocities, with (P, L) applied. */
  apply(impulse: Velocityx4, a: Velocityx4, b: Velocityx4): void {
    this.a.outputs.velocity = a - this.a.velocityChange(impulse);
    this.b.outputs.velocity = b + this.b.velocityChange(impulse);
  }
}
