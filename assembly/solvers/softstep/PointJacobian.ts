// What contacts and joints have in common: two bodies that meet at a point, rA and rB from their centres.
//
//   relative velocity             u = vB + ωB × rB − vA − ωA × rA,   Ω = ωB − ωA
//   impulse P, angular impulse L  vB += mB P,   ωB += WB (rB × P + L),   and the opposite for A
import { BodySim } from "../../body/BodySim";
import { BodyQuad, Velocityx4 } from "../../body/BodyQuad";
import { Mask } from "../../math/floats";
import { Symmetricx4 } from "../../math/Symmetricx4";
import { Vec3x4 } from "../../math/Vec3x4";

/** One body's part of a `PointJacobian`, for four constraints. */
@value
export class JacobianSide {
  /** The vector from the body's centre of mass to the point. */
  offset: Vec3x4;
  /** The inverse mass along each world axis. */
  inverseMassByAxis: Vec3x4;
  inverseInertia: Symmetricx4;
  bodies: BodyQuad;
  /** The bodies that take the new velocities: see `BodyQuad.setOutputsOf`. */
  outputs: BodyQuad;

  /** Gives the bodies outside the mask infinite mass and inertia, for this constraint only. */
  keepMovableWhere(mask: Mask): void {
    this.inverseMassByAxis = this.inverseMassByAxis & mask;
    this.inverseInertia = Symmetricx4.of(this.inverseInertia.diagonal & mask, this.inverseInertia.opposite & mask);
  }

  assign(a: BodySim, b: BodySim, c: BodySim, d: BodySim): void {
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

  /** The velocity of the point, and the angular velocity, that an impulse at the point gives the body. */
  responseTo(impulse: Vec3x4): Velocityx4 {
    const spin = this.inverseInertia * this.offset.cross(impulse);
    return Velocityx4.of(this.inverseMassByAxis.times(impulse) + spin.cross(this.offset), spin);
  }

  velocityChange(impulse: Velocityx4): Velocityx4 {
    const angularImpulse = this.offset.cross(impulse.linear) + impulse.angular;
    return Velocityx4.of(this.inverseMassByAxis.times(impulse.linear), this.inverseInertia * angularImpulse);
  }
}

/** The Jacobian and the inverse masses of four constraints, each between two bodies that meet at a point. */
@value
export class PointJacobian {
  a: JacobianSide;
  b: JacobianSide;

  /** The relative motion (u, Ω) at the point, from the two bodies' velocities or small displacements. */
  relative(a: Velocityx4, b: Velocityx4): Velocityx4 {
    return Velocityx4.of(b.at(this.b.offset) - a.at(this.a.offset), b.angular - a.angular);
  }

  /** What an impulse at the point adds to the relative velocity (u, Ω). */
  responseTo(impulse: Vec3x4): Velocityx4 {
    return this.a.responseTo(impulse) + this.b.responseTo(impulse);
  }

  /** The matrix that takes an angular impulse to the change in the relative angular velocity Ω. */
  get inverseInertia(): Symmetricx4 {
    return this.a.inverseInertia + this.b.inverseInertia;
  }

  /** Applies a linear and an angular impulse to the velocities `a` and `b`, and writes the results to the bodies. */
  apply(impulse: Velocityx4, a: Velocityx4, b: Velocityx4): void {
    this.a.outputs.velocity = a - this.a.velocityChange(impulse);
    this.b.outputs.velocity = b + this.b.velocityChange(impulse);
  }
}
