import { Memory } from "../core/memory";
import { Floats } from "../math/floats";
import { Mat3x4 } from "../math/Mat3x4";
import { Quatx4 } from "../math/Quatx4";
import { Velocity } from "../math/Transform";
import { Vec3x4 } from "../math/Vec3x4";
import { Vec4x4 } from "../math/Vec4x4";
import { Body } from "./Body";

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

  /** The velocity of the point at `offset` from the centre of mass. */
  at(offset: Vec3x4): Vec3x4 {
    return this.linear + this.angular.cross(offset);
  }
}

/** How four bodies answer an impulse: inverse mass w, and inverse inertia W in world axes. */
@value
export class Responsex4 {
  linear: Floats;
  angular: Mat3x4;
}

/** Four bodies, whose fields are read and written a body to a lane. */
@value
export class BodyQuad {
  a: Body;
  b: Body;
  c: Body;
  d: Body;

  setLanes(a: Body, b: Body, c: Body, d: Body): void {
    this.a = a;
    this.b = b;
    this.c = c;
    this.d = d;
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

  get push(): Velocityx4 {
    return Velocityx4.gather(this.a.push, this.b.push, this.c.push, this.d.push);
  }

  set push(value: Velocityx4) {
    value.scatter(this.a.push, this.b.push, this.c.push, this.d.push);
  }

  get response(): Responsex4 {
    const diagonal = Vec4x4.transpose(
      this.a.responseDiagonal,
      this.b.responseDiagonal,
      this.c.responseDiagonal,
      this.d.responseDiagonal,
    );
    const opposite = Vec3x4.gather(
      this.a.responseOpposite,
      this.b.responseOpposite,
      this.c.responseOpposite,
      this.d.responseOpposite,
    );
    const result = Memory.temporary<Responsex4>();
    result.linear = diagonal.w;
    result.angular = Mat3x4.symmetric(diagonal.xyz(), opposite);
    return result;
  }

  /** Computes the response of bodies whose principal axes are the columns of `axes`: W = R · diag(1/I) · Rᵀ. */
  updateResponse(axes: Mat3x4): void {
    const inverses = Vec4x4.transpose(this.a.inverses, this.b.inverses, this.c.inverses, this.d.inverses);
    const scaled = Mat3x4.of(axes.x * inverses.x, axes.y * inverses.y, axes.z * inverses.z);
    const first = scaled * Vec3x4.of(axes.x.x, axes.y.x, axes.z.x);
    const second = scaled * Vec3x4.of(axes.x.y, axes.y.y, axes.z.y);
    const third = scaled * Vec3x4.of(axes.x.z, axes.y.z, axes.z.z);

    const diagonal = Vec4x4.transpose(first.x, second.y, third.z, inverses.w);
    this.a.responseDiagonal = diagonal.x;
    this.b.responseDiagonal = diagonal.y;
    this.c.responseDiagonal = diagonal.z;
    this.d.responseDiagonal = diagonal.w;
    const opposite = Vec4x4.scatter(Vec3x4.of(second.z, first.z, first.y));
    this.a.responseOpposite = opposite.x;
    this.b.responseOpposite = opposite.y;
    this.c.responseOpposite = opposite.z;
    this.d.responseOpposite = opposite.w;
  }

  get inertia(): Vec3x4 {
    return Vec3x4.gather(this.a.inertia, this.b.inertia, this.c.inertia, this.d.inertia);
  }

  get damping(): Vec4x4 {
    return Vec4x4.transpose(this.a.damping, this.b.damping, this.c.damping, this.d.damping);
  }
}
