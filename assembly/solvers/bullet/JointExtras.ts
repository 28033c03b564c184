// What PMX 2.1's joints need beyond six axes with limits: a cone, and motors. Few rigs have any, so they lie apart from
// the rows, which they only amend.
//
//   cone    (θy / sy)² + (θz / sz)² ≤ 1. Outside it, the two limits move in to where the ellipse is in that direction.
//   motor   inside its limits, an axis aims for a speed with a bounded force.
import { Floats, Mask, TINY, one, splat, zero } from "../../math/floats";
import { Vec3x4 } from "../../math/Vec3x4";
import { SpringAxis, SpringAxisLimits } from "./SpringAxis";
import { SpringJointQuad } from "./SpringJoint";

/** The extras of four joints, a joint to a lane. */
@value
export class JointExtras {
  /** The cone's half angles about Y and Z, which are 0 in a lane without one. */
  private cone: Vec3x4;
  /** The motors along X, about X and about Z. */
  private motorSpeed: Vec3x4;
  private motorForce: Vec3x4;

  /** Returns whether any of the joints has an extra. */
  assign(joints: SpringJointQuad): bool {
    const a = joints.a.def;
    const b = joints.b.def;
    const c = joints.c.def;
    const d = joints.d.def;
    this.cone = Vec3x4.gather(a.cone, b.cone, c.cone, d.cone);
    this.motorSpeed = Vec3x4.gather(a.motorSpeed, b.motorSpeed, c.motorSpeed, d.motorSpeed);
    this.motorForce = Vec3x4.gather(a.motorForce, b.motorForce, c.motorForce, d.motorForce);
    return (this.cone.lengthSquared() + this.motorForce.lengthSquared() > zero()).any();
  }

  /** Sets the limits about Y and Z of the lanes that have a cone, for these angles. */
  fitCone(y: SpringAxisLimits, z: SpringAxisLimits, angleY: Floats, angleZ: Floats): void {
    const hasCone = this.cone.y > zero();
    const shareY = angleY / this.cone.y.max(splat(TINY));
    const shareZ = angleZ / this.cone.z.max(splat(TINY));
    const radius = (shareY * shareY + shareZ * shareZ).sqrt();
    const isOutside = radius > one();
    limitTo(y, isOutside.choose(angleY.abs() / radius, this.cone.y), hasCone);
    limitTo(z, isOutside.choose(angleZ.abs() / radius, this.cone.z), hasCone);
  }

  /** Amends rows that have been prepared. */
  drive(alongX: SpringAxis, aboutX: SpringAxis, aboutZ: SpringAxis, timeStep: Floats): void {
    driveRow(alongX, this.motorSpeed.x, this.motorForce.x * timeStep);
    driveRow(aboutX, this.motorSpeed.y, this.motorForce.y * timeStep);
    driveRow(aboutZ, this.motorSpeed.z, this.motorForce.z * timeStep);
  }
}

function limitTo(limits: SpringAxisLimits, angle: Floats, lanes: Mask): void {
  // Equal limits would lock the axis.
  const span = angle.max(splat(TINY));
  limits.lower = lanes.choose(-span, limits.lower);
  limits.upper = lanes.choose(span, limits.upper);
}

/** A row at a limit keeps its target, unless the motor leads away from that limit, and faster. */
function driveRow(row: SpringAxis, speed: Floats, maxImpulse: Floats): void {
  const isAtLower = row.maxImpulse.equals(splat(Infinity));
  const isAtUpper = row.minImpulse.equals(splat(-Infinity));
  const isHeld = (isAtLower & (isAtUpper | (speed <= row.target))) | (isAtUpper & (speed >= row.target));
  const drives = (maxImpulse > zero()).unless(isHeld);
  row.target = drives.choose(speed, row.target);
  // A motor that is too weak to lift its load must not let it through the limit.
  row.minImpulse = drives.unless(isAtUpper).choose(-maxImpulse, row.minImpulse);
  row.maxImpulse = drives.unless(isAtLower).choose(maxImpulse, row.maxImpulse);
}
