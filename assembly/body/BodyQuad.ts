import { Memory } from "../base/memory";
import { Floats, Mask, maskOf, splat } from "../math/floats";
import { Mat3x4 } from "../math/Mat3x4";
import { Quatx4 } from "../math/Quatx4";
import { Symmetricx4 } from "../math/Symmetricx4";
import { Transform, Velocity } from "../math/Transform";
import { Transformx4 } from "../math/Transformx4";
import { Vec3x4 } from "../math/Vec3x4";
import { Vec4x4 } from "../math/Vec4x4";
import { BodySim } from "./BodySim";

/** The velocities of four bodies. */
@value
export class Velocityx4 {
  linear: Vec3x4;
  angular: Vec3x4;

  static of(linear: Vec3x4, angular: Vec3x4): Velocityx4 {
    const result = Memory.temporary<Velocityx4>();
    result.linear = linear;
    result.angular = angular;
    return result;
  }

  static gather(a: Velocity, b: Velocity, c: Velocity, d: Velocity): Velocityx4 {
    const linear = Vec3x4.gather(a.linear, b.linear, c.linear, d.linear);
    return Velocityx4.of(linear, Vec3x4.gather(a.angular, b.angular, c.angular, d.angular));
  }

  scatter(a: Velocity, b: Velocity, c: Velocity, d: Velocity): void {
    const linear = Vec4x4.scatter(this.linear);
    const angular = Vec4x4.scatter(this.angular);
    a.linear = linear.x;
    b.linear = linear.y;
    c.linear = linear.z;
    d.linear = linear.w;
    a.angular = angular.x;
    b.angular = angular.y;
    c.angular = angular.z;
    d.angular = angular.w;
  }

  @operator("+") plus(other: Velocityx4): Velocityx4 {
    return Velocityx4.of(this.linear + other.linear, this.angular + other.angular);
  }

  @operator("-") minus(other: Velocityx4): Velocityx4 {
    return Velocityx4.of(this.linear - other.linear, this.angular - other.angular);
  }

  /** The velocity of the point at `offset` from the centre of mass. */
  at(offset: Vec3x4): Vec3x4 {
    return this.linear + this.angular.cross(offset);
  }
}

/** The inverse masses w of four bodies, and their inverse inertias W in world axes. */
@value
export class InverseMassx4 {
  linear: Floats;
  angular: Symmetricx4;
}

/** The memory that takes the writes meant for bodies that are not dynamic. Nothing reads it. */
const DUMMY = memory.data(offsetof<BodySim>(), 16);

function outputOf(body: BodySim): BodySim {
  return body.isDynamic ? body : changetype<BodySim>(DUMMY);
}

/** Four bodies, whose fields are read and written a body to a lane. */
@value
export class BodyQuad {
  a: BodySim;
  b: BodySim;
  c: BodySim;
  d: BodySim;

  setLanes(a: BodySim, b: BodySim, c: BodySim, d: BodySim): void {
    this.a = a;
    this.b = b;
    this.c = c;
    this.d = d;
  }

  lane(index: i32): BodySim {
    return load<BodySim>(changetype<usize>(this) + <usize>index * sizeof<BodySim>());
  }

  /**
   * Sets the lanes to the bodies that take the velocities of these four. A body that is not dynamic is replaced by a
   * dummy, so that no other constraint on it waits for the write or catches a NaN from it.
   */
  setOutputsOf(bodies: BodyQuad): void {
    this.setLanes(outputOf(bodies.a), outputOf(bodies.b), outputOf(bodies.c), outputOf(bodies.d));
  }

  get position(): Vec3x4 {
    return Vec3x4.gather(
      this.a.state.pose.position,
      this.b.state.pose.position,
      this.c.state.pose.position,
      this.d.state.pose.position,
    );
  }

  set position(value: Vec3x4) {
    const each = Vec4x4.scatter(value);
    this.a.state.pose.position = each.x;
    this.b.state.pose.position = each.y;
    this.c.state.pose.position = each.z;
    this.d.state.pose.position = each.w;
  }

  get rotation(): Quatx4 {
    return Quatx4.gather(
      this.a.state.pose.rotation,
      this.b.state.pose.rotation,
      this.c.state.pose.rotation,
      this.d.state.pose.rotation,
    );
  }

  set rotation(value: Quatx4) {
    const each = value.scatter();
    this.a.state.pose.rotation = each.x;
    this.b.state.pose.rotation = each.y;
    this.c.state.pose.rotation = each.z;
    this.d.state.pose.rotation = each.w;
  }

  get velocity(): Velocityx4 {
    return Velocityx4.gather(
      this.a.state.velocity,
      this.b.state.velocity,
      this.c.state.velocity,
      this.d.state.velocity,
    );
  }

  set velocity(value: Velocityx4) {
    value.scatter(this.a.state.velocity, this.b.state.velocity, this.c.state.velocity, this.d.state.velocity);
  }

  get angularVelocity(): Vec3x4 {
    return Vec3x4.gather(
      this.a.state.velocity.angular,
      this.b.state.velocity.angular,
      this.c.state.velocity.angular,
      this.d.state.velocity.angular,
    );
  }

  get linearVelocity(): Vec3x4 {
    return Vec3x4.gather(
      this.a.state.velocity.linear,
      this.b.state.velocity.linear,
      this.c.state.velocity.linear,
      this.d.state.velocity.linear,
    );
  }

  /** The linear velocities less those of four other bodies. Subtracting first saves a transposition. */
  linearVelocityFrom(others: BodyQuad): Vec3x4 {
    return Vec3x4.gather(
      this.a.state.velocity.linear - others.a.state.velocity.linear,
      this.b.state.velocity.linear - others.b.state.velocity.linear,
      this.c.state.velocity.linear - others.c.state.velocity.linear,
      this.d.state.velocity.linear - others.d.state.velocity.linear,
    );
  }

  addLinearVelocity(change: Vec3x4): void {
    const each = Vec4x4.scatter(change);
    const a = this.a.state.velocity;
    const b = this.b.state.velocity;
    const c = this.c.state.velocity;
    const d = this.d.state.velocity;
    a.linear += each.x;
    b.linear += each.y;
    c.linear += each.z;
    d.linear += each.w;
  }

  addAngularVelocity(change: Vec3x4): void {
    const each = Vec4x4.scatter(change);
    const a = this.a.state.velocity;
    const b = this.b.state.velocity;
    const c = this.c.state.velocity;
    const d = this.d.state.velocity;
    a.angular += each.x;
    b.angular += each.y;
    c.angular += each.z;
    d.angular += each.w;
  }

  get splitVelocity(): Velocityx4 {
    return Velocityx4.gather(this.a.splitVelocity, this.b.splitVelocity, this.c.splitVelocity, this.d.splitVelocity);
  }

  set splitVelocity(value: Velocityx4) {
    value.scatter(this.a.splitVelocity, this.b.splitVelocity, this.c.splitVelocity, this.d.splitVelocity);
  }

  get inverseMass(): InverseMassx4 {
    const diagonal = Vec4x4.transpose(
      this.a.inverseInertiaDiagonal,
      this.b.inverseInertiaDiagonal,
      this.c.inverseInertiaDiagonal,
      this.d.inverseInertiaDiagonal,
    );
    const opposite = Vec3x4.gather(
      this.a.inverseInertiaOpposite,
      this.b.inverseInertiaOpposite,
      this.c.inverseInertiaOpposite,
      this.d.inverseInertiaOpposite,
    );
    const result = Memory.temporary<InverseMassx4>();
    result.linear = diagonal.w;
    result.angular = Symmetricx4.of(diagonal.xyz(), opposite);
    return result;
  }

  /** The inverse inertia of bodies whose principal axes are the columns of `axes`: W = R · diag(1/I) · Rᵀ. */
  inverseInertiaAt(axes: Mat3x4): Symmetricx4 {
    const inverseMoments = Vec3x4.gather(
      this.a.inverseMoments,
      this.b.inverseMoments,
      this.c.inverseMoments,
      this.d.inverseMoments,
    );
    const scaled = Mat3x4.of(axes.x * inverseMoments.x, axes.y * inverseMoments.y, axes.z * inverseMoments.z);
    const rows = axes.transposed();
    const first = scaled * rows.x;
    const second = scaled * rows.y;
    const third = scaled * rows.z;
    return Symmetricx4.of(Vec3x4.of(first.x, second.y, third.z), Vec3x4.of(second.z, first.z, first.y));
  }

  storeInverseInertia(inverseInertia: Symmetricx4): void {
    const diagonal = Vec4x4.scatter(inverseInertia.diagonal);
    this.a.inverseInertiaDiagonal = diagonal.x.withW(this.a.inverseMoments);
    this.b.inverseInertiaDiagonal = diagonal.y.withW(this.b.inverseMoments);
    this.c.inverseInertiaDiagonal = diagonal.z.withW(this.c.inverseMoments);
    this.d.inverseInertiaDiagonal = diagonal.w.withW(this.d.inverseMoments);
    const opposite = Vec4x4.scatter(inverseInertia.opposite);
    this.a.inverseInertiaOpposite = opposite.x;
    this.b.inverseInertiaOpposite = opposite.y;
    this.c.inverseInertiaOpposite = opposite.z;
    this.d.inverseInertiaOpposite = opposite.w;
  }

  get delta(): Transformx4 {
    return Transformx4.gather(this.a.delta, this.b.delta, this.c.delta, this.d.delta);
  }

  set delta(value: Transformx4) {
    const positions = Vec4x4.scatter(value.position);
    const rotations = value.rotation.scatter();
    this.a.delta = Transform.of(positions.x, rotations.x);
    this.b.delta = Transform.of(positions.y, rotations.y);
    this.c.delta = Transform.of(positions.z, rotations.z);
    this.d.delta = Transform.of(positions.w, rotations.w);
  }

  /** `delta` as a translation and a rotation vector, which is accurate for small turns. */
  get smallDelta(): Velocityx4 {
    const delta = this.delta;
    return Velocityx4.of(delta.position, delta.rotation.vector * splat(2));
  }

  get linearIncrement(): Vec3x4 {
    return Vec3x4.gather(
      this.a.velocityIncrement.linear,
      this.b.velocityIncrement.linear,
      this.c.velocityIncrement.linear,
      this.d.velocityIncrement.linear,
    );
  }

  get angularFactor(): Vec3x4 {
    return Vec3x4.gather(
      this.a.def.angularFactor,
      this.b.def.angularFactor,
      this.c.def.angularFactor,
      this.d.def.angularFactor,
    );
  }

  get isDynamic(): Mask {
    return maskOf(this.a.isDynamic, this.b.isDynamic, this.c.isDynamic, this.d.isDynamic);
  }

  /** The four bodies' dominances, as integer lanes. */
  get dominance(): v128 {
    return i32x4(this.a.def.dominance, this.b.def.dominance, this.c.def.dominance, this.d.def.dominance);
  }

  get inertia(): Vec3x4 {
    return Vec3x4.gather(this.a.inertia, this.b.inertia, this.c.inertia, this.d.inertia);
  }

  get dampingFactors(): Vec4x4 {
    return Vec4x4.transpose(this.a.dampingFactors, this.b.dampingFactors, this.c.dampingFactors, this.d.dampingFactors);
  }
}
