// Four six-axis joints. With FA and FB the axes of the joint's two frames, and pA and pB their origins:
//
//   linear coordinates    q = FAᵀ (pB − pA)
//   angular coordinates   θ = (atan2(−Q21, Q22), asin Q20, atan2(−Q10, Q00)),  Q = FAᵀ FB
//
// Turning B by +φ about an axis gives θ = −φ, as in Bullet; files give their limits in that sense.
import { BodyQuad, Responsex4, Velocityx4 } from "../bodies/BodyQuad";
import { EPSILON, Floats, Mask, TINY, one, splat } from "../math/floats";
import { Transformx4 } from "../math/Transformx4";
import { atan2 } from "../math/trig";
import { Vec3x4 } from "../math/Vec3x4";
import { SpringAxesDef, SpringJointQuad } from "./SpringJoint";
import { AxisLimits, JointAxis } from "./JointAxis";
import { AngularRow, LinearRow } from "./rows";
import { StepSettings } from "../bodies/StepSettings";

@value
class Limits {
  x: AxisLimits;
  y: AxisLimits;
  z: AxisLimits;

  gather(a: SpringAxesDef, b: SpringAxesDef, c: SpringAxesDef, d: SpringAxesDef): void {
    const lower = Vec3x4.gather(a.lower, b.lower, c.lower, d.lower);
    const upper = Vec3x4.gather(a.upper, b.upper, c.upper, d.upper);
    const stiffness = Vec3x4.gather(a.stiffness, b.stiffness, c.stiffness, d.stiffness);
    this.x.set(lower.x, upper.x, stiffness.x);
    this.y.set(lower.y, upper.y, stiffness.y);
    this.z.set(lower.z, upper.z, stiffness.z);
  }
}

/** The definitions of four joints, in lanes. They are kept apart from the rows, which every pass reads. */
@unmanaged
export class JointLanes {
  frameA: Transformx4;
  frameB: Transformx4;
  linear: Limits;
  angular: Limits;
}

@value
class Turning {
  row: AngularRow;
  axis: JointAxis;

  solve(a: Velocityx4, b: Velocityx4): void {
    this.row.apply(this.axis.next(this.row.speed(a, b), this.row.mass), a, b);
  }
}

@value
class Sliding {
  row: LinearRow;
  axis: JointAxis;

  solve(a: Velocityx4, inverseMassA: Floats, b: Velocityx4, inverseMassB: Floats): void {
    this.row.apply(this.axis.next(this.row.speed(a, b), this.row.mass), a, inverseMassA, b, inverseMassB);
  }

  /**
   * Bullet's "offset for constraint frame": where `shared` holds, the arms are weighted by the other body's share of
   * the inverse mass. Against a kinematic body that takes the dynamic one's arm away.
   */
  prepareRow(n: Vec3x4, offsetA: Vec3x4, offsetB: Vec3x4, a: Responsex4, b: Responsex4, shared: Mask): void {
    const shareOfB = b.linear / (a.linear + b.linear).max(splat(TINY));
    const armA = offsetA.cross(n) * shared.choose(shareOfB, one());
    const armB = offsetB.cross(n) * shared.choose(one() - shareOfB, one());
    this.row.prepare(n, armA, armB, a, b, EPSILON);
  }
}

@unmanaged
export class JointBatch {
  private bodiesA: BodyQuad;
  private bodiesB: BodyQuad;
  private sinksA: BodyQuad;
  private sinksB: BodyQuad;
  private inverseMassA: Floats;
  private inverseMassB: Floats;
  private turnX: Turning;
  private turnY: Turning;
  private turnZ: Turning;
  private slideX: Sliding;
  private slideY: Sliding;
  private slideZ: Sliding;
  private usesFrameOffset: bool;

  /** Takes four joints that agree on `usesFrameOffset`. */
  assign(joints: SpringJointQuad, lanes: JointLanes): void {
    this.bodiesA.setLanes(joints.a.bodyA, joints.b.bodyA, joints.c.bodyA, joints.d.bodyA);
    this.bodiesB.setLanes(joints.a.bodyB, joints.b.bodyB, joints.c.bodyB, joints.d.bodyB);
    this.sinksA.setSinksOf(this.bodiesA);
    this.sinksB.setSinksOf(this.bodiesB);
    const a = joints.a.def;
    const b = joints.b.def;
    const c = joints.c.def;
    const d = joints.d.def;
    lanes.frameA = Transformx4.gather(a.frameA, b.frameA, c.frameA, d.frameA);
    lanes.frameB = Transformx4.gather(a.frameB, b.frameB, c.frameB, d.frameB);
    lanes.linear.gather(a.linear, b.linear, c.linear, d.linear);
    lanes.angular.gather(a.angular, b.angular, c.angular, d.angular);
    this.usesFrameOffset = a.usesFrameOffset;
  }

  prepare(lanes: JointLanes, settings: StepSettings): void {
    const rotationA = this.bodiesA.rotation;
    const rotationB = this.bodiesB.rotation;
    const offsetA = rotationA.rotate(lanes.frameA.position);
    const offsetB = rotationB.rotate(lanes.frameB.position);
    const axesA = (rotationA * lanes.frameA.rotation).toMatrix();
    const axesB = (rotationB * lanes.frameB.rotation).toMatrix();

    const shift = axesA.transposedTimes(this.bodiesB.position - this.bodiesA.position + (offsetB - offsetA));
    lanes.linear.x.prepare(this.slideX.axis, shift.x, settings);
    lanes.linear.y.prepare(this.slideY.axis, shift.y, settings);
    lanes.linear.z.prepare(this.slideZ.axis, shift.z, settings);

    const across = axesA.z.cross(axesB.x);
    const cosineY = across.lengthSquared().sqrt();
    const angleX = atan2(-axesA.z.dot(axesB.y), axesA.z.dot(axesB.z));
    const angleY = atan2(axesA.z.dot(axesB.x), cosineY);
    const angleZ = atan2(-axesA.y.dot(axesB.x), axesA.x.dot(axesB.x));
    const limits = lanes.angular;
    const heldX = limits.x.prepare(this.turnX.axis, limits.x.nearest(angleX), settings);
    const heldY = limits.y.prepare(this.turnY.axis, limits.y.nearest(angleY), settings);
    const heldZ = limits.z.prepare(this.turnZ.axis, limits.z.nearest(angleZ), settings);

    const a = this.bodiesA.response;
    const b = this.bodiesB.response;
    this.inverseMassA = a.linear;
    this.inverseMassB = b.linear;

    // Each row is about the direction that changes its own angle alone, negated to match the sense of θ.
    const aboutY = across * (-one() / cosineY.max(splat(EPSILON)));
    this.turnX.row.prepare(aboutY.cross(axesA.z), a, b, EPSILON);
    this.turnY.row.prepare(aboutY, a, b, EPSILON);
    this.turnZ.row.prepare(axesB.x.cross(aboutY), a, b, EPSILON);

    const isAnchored = (a.linear.min(b.linear) < splat(EPSILON)) & i32x4.splat(-i32(this.usesFrameOffset));
    this.slideX.prepareRow(axesA.x, offsetA, offsetB, a, b, isAnchored & heldY & heldZ);
    this.slideY.prepareRow(axesA.y, offsetA, offsetB, a, b, isAnchored & heldZ & heldX);
    this.slideZ.prepareRow(axesA.z, offsetA, offsetB, a, b, isAnchored & heldX & heldY);
  }

  /** One pass over all six rows, between one gather and one scatter. */
  @inline solve(): void {
    const a = this.bodiesA.velocity;
    const b = this.bodiesB.velocity;
    if (this.usesFrameOffset) {
      this.solveTurning(a, b);
      this.solveSliding(a, b);
    } else {
      this.solveSliding(a, b);
      this.solveTurning(a, b);
    }
    this.sinksA.velocity = a;
    this.sinksB.velocity = b;
  }

  private solveTurning(a: Velocityx4, b: Velocityx4): void {
    this.turnX.solve(a, b);
    this.turnY.solve(a, b);
    this.turnZ.solve(a, b);
  }

  private solveSliding(a: Velocityx4, b: Velocityx4): void {
    this.slideX.solve(a, this.inverseMassA, b, this.inverseMassB);
    this.slideY.solve(a, this.inverseMassA, b, this.inverseMassB);
    this.slideZ.solve(a, this.inverseMassA, b, this.inverseMassB);
  }
}
