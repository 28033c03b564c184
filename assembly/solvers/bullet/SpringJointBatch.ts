// Four six-axis joints. With FA and FB the axes of the joint's two frames, and pA and pB their origins:
//
//   linear coordinates    q = FAᵀ (pB − pA)
//   angular coordinates   θ = (atan2(−Q21, Q22), asin Q20, atan2(−Q10, Q00)),  Q = FAᵀ FB
//
// Turning B by +φ about an axis gives θ = −φ, as in Bullet; files give their limits in that sense.
import { BodyQuad, Velocityx4 } from "../../body/BodyQuad";
import { EPSILON, Floats, TINY, one, splat, zero } from "../../math/floats";
import { Mat3x4 } from "../../math/Mat3x4";
import { Symmetricx4 } from "../../math/Symmetricx4";
import { Transformx4 } from "../../math/Transformx4";
import { atan2 } from "../../math/trig";
import { Vec3x4 } from "../../math/Vec3x4";
import { JointExtras } from "./JointExtras";
import { SpringAxesDef } from "../../protocol/SpringJointDef";
import { SpringJointQuad } from "./SpringJoint";
import { SpringAxisLimits, SpringRows } from "./SpringAxis";
import { StepSettings } from "../../body/StepSettings";

@value
class SpringLimits {
  x: SpringAxisLimits;
  y: SpringAxisLimits;
  z: SpringAxisLimits;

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
export class SpringJointLanes {
  frameA: Transformx4;
  frameB: Transformx4;
  linear: SpringLimits;
  angular: SpringLimits;
  extras: JointExtras;
}

/**
 * The lever arms of the three linear rows on one body. Where `shared` is set, Bullet's "offset for constraint frame"
 * weights an arm by the other body's share of the inverse mass. Against a kinematic body, that removes the dynamic
 * one's arm.
 */
function armsOf(offset: Vec3x4, axes: Mat3x4, share: Floats, shared: Vec3x4): Mat3x4 {
  return Mat3x4.of(
    offset.cross(axes.x) * shared.x.choose(share, one()),
    offset.cross(axes.y) * shared.y.choose(share, one()),
    offset.cross(axes.z) * shared.z.choose(share, one()),
  );
}

/** The rows of four spring joints that share no dynamic body, a joint to a lane. */
@unmanaged
export class SpringJointBatch {
  private bodiesA: BodyQuad;
  private bodiesB: BodyQuad;
  private outputsA: BodyQuad;
  private outputsB: BodyQuad;
  /** The rows' directions, and the lever arms of the linear ones on each body. */
  private angularAxes: Mat3x4;
  private linearAxes: Mat3x4;
  private armsA: Mat3x4;
  private armsB: Mat3x4;
  /** The angular rows and then the linear ones, or the other way round without `usesFrameOffset`. */
  private first: SpringRows;
  private second: SpringRows;
  /** What the impulses of the first three rows add to the speeds of the others. */
  private secondByFirst: Mat3x4;
  private inverseMassA: Floats;
  private inverseMassB: Floats;
  private inverseInertiaA: Symmetricx4;
  private inverseInertiaB: Symmetricx4;
  private usesFrameOffset: bool;
  private hasExtras: bool;

  /** Fills the batch and its `lanes` from four joints, which must agree on `usesFrameOffset`. */
  assign(joints: SpringJointQuad, lanes: SpringJointLanes): void {
    this.bodiesA.setLanes(joints.a.bodyA, joints.b.bodyA, joints.c.bodyA, joints.d.bodyA);
    this.bodiesB.setLanes(joints.a.bodyB, joints.b.bodyB, joints.c.bodyB, joints.d.bodyB);
    this.outputsA.setOutputsOf(this.bodiesA);
    this.outputsB.setOutputsOf(this.bodiesB);
    const a = joints.a.def;
    const b = joints.b.def;
    const c = joints.c.def;
    const d = joints.d.def;
    lanes.frameA = Transformx4.gather(a.frameA, b.frameA, c.frameA, d.frameA);
    lanes.frameB = Transformx4.gather(a.frameB, b.frameB, c.frameB, d.frameB);
    lanes.linear.gather(a.linear, b.linear, c.linear, d.linear);
    lanes.angular.gather(a.angular, b.angular, c.angular, d.angular);
    this.usesFrameOffset = a.usesFrameOffset;
    this.hasExtras = lanes.extras.assign(joints);
  }

  /** Sets up the six rows at the bodies' present poses. */
  prepare(lanes: SpringJointLanes, settings: StepSettings): void {
    const angularRows = this.usesFrameOffset ? this.first : this.second;
    const linearRows = this.usesFrameOffset ? this.second : this.first;
    const rotationA = this.bodiesA.rotation;
    const rotationB = this.bodiesB.rotation;
    const offsetA = rotationA.rotate(lanes.frameA.position);
    const offsetB = rotationB.rotate(lanes.frameB.position);
    const axesA = (rotationA * lanes.frameA.rotation).toMatrix();
    const axesB = (rotationB * lanes.frameB.rotation).toMatrix();

    const gap = this.bodiesB.position - this.bodiesA.position + (offsetB - offsetA);
    if (settings.profile.sharesJointOrigin) offsetA.set(offsetA + gap);
    const shift = axesA.transposedTimes(gap);
    lanes.linear.x.prepare(linearRows.x, shift.x, settings);
    lanes.linear.y.prepare(linearRows.y, shift.y, settings);
    lanes.linear.z.prepare(linearRows.z, shift.z, settings);

    const across = axesA.z.cross(axesB.x);
    const cosineY = across.lengthSquared().sqrt();
    const angleX = atan2(-axesA.z.dot(axesB.y), axesA.z.dot(axesB.z));
    const angleY = atan2(axesA.z.dot(axesB.x), cosineY);
    const angleZ = atan2(-axesA.y.dot(axesB.x), axesA.x.dot(axesB.x));
    const limits = lanes.angular;
    if (this.hasExtras) lanes.extras.fitCone(limits.y, limits.z, angleY, angleZ);
    const atLimitX = limits.x.prepare(angularRows.x, limits.x.nearest(angleX), settings);
    const atLimitY = limits.y.prepare(angularRows.y, limits.y.nearest(angleY), settings);
    const atLimitZ = limits.z.prepare(angularRows.z, limits.z.nearest(angleZ), settings);
    if (this.hasExtras) lanes.extras.drive(linearRows.x, angularRows.x, angularRows.z, settings.timeStep);

    // Each row is about the direction that changes its own angle alone, negated to match the sense of θ.
    const aboutY = across * (-one() / cosineY.max(splat(EPSILON)));
    this.angularAxes = Mat3x4.of(aboutY.cross(axesA.z), aboutY, axesB.x.cross(aboutY));
    this.linearAxes = axesA;

    const a = this.bodiesA.inverseMass;
    const b = this.bodiesB.inverseMass;
    this.inverseMassA = a.linear;
    this.inverseMassB = b.linear;
    this.inverseInertiaA = a.angular;
    this.inverseInertiaB = b.angular;
    const isAnchored = a.linear.min(b.linear).equals(zero()) & i32x4.splat(-i32(this.usesFrameOffset));
    const shared = Vec3x4.of(atLimitY & atLimitZ, atLimitZ & atLimitX, atLimitX & atLimitY) & isAnchored;
    const shareOfB = b.linear / (a.linear + b.linear).max(splat(TINY));
    this.armsA = armsOf(offsetA, axesA, shareOfB, shared);
    this.armsB = armsOf(offsetB, axesA, one() - shareOfB, shared);
    this.prepareResponse(angularRows, linearRows);
  }

  /**
   * One pass over all six rows. It measures their speeds once, and each row then corrects those of the rows after it.
   * That is the same as applying each impulse to the bodies in turn, with half the wait between one row and the next.
   */
  @inline solve(): void {
    const a = this.bodiesA.velocity;
    const b = this.bodiesB.velocity;
    const spins = this.angularAxes.transposedTimes(b.angular - a.angular);
    const speeds =
      this.linearAxes.transposedTimes(b.linear - a.linear) +
      (this.armsB.transposedTimes(b.angular) - this.armsA.transposedTimes(a.angular));
    const angularImpulses = Vec3x4.zero();
    const linearImpulses = Vec3x4.zero();
    if (this.usesFrameOffset) {
      angularImpulses.set(this.first.solve(spins));
      linearImpulses.set(this.second.solve(speeds + this.secondByFirst * angularImpulses));
    } else {
      linearImpulses.set(this.first.solve(speeds));
      angularImpulses.set(this.second.solve(spins + this.secondByFirst * linearImpulses));
    }
    const angularImpulse = this.angularAxes * angularImpulses;
    const impulse = this.linearAxes * linearImpulses;
    this.outputsA.velocity =
      a -
      Velocityx4.of(impulse * this.inverseMassA, this.inverseInertiaA * (angularImpulse + this.armsA * linearImpulses));
    this.outputsB.velocity =
      b +
      Velocityx4.of(impulse * this.inverseMassB, this.inverseInertiaB * (angularImpulse + this.armsB * linearImpulses));
  }

  private prepareResponse(angularRows: SpringRows, linearRows: SpringRows): void {
    const angularAxes = this.angularAxes;
    const spinsA = this.inverseInertiaA.timesEach(this.armsA);
    const spinsB = this.inverseInertiaB.timesEach(this.armsB);
    const byArms = Symmetricx4.product(this.armsA, spinsA) + Symmetricx4.product(this.armsB, spinsB);
    const inverseMass = this.inverseMassA + this.inverseMassB;
    // The bound falls with the inverse masses, or heavy bodies would lose every row and fall off their joints.
    const minK = inverseMass.min(one()) * splat(EPSILON);
    linearRows.setResponse(
      Symmetricx4.of(byArms.diagonal + Vec3x4.of(inverseMass, inverseMass, inverseMass), byArms.opposite),
      minK,
    );
    angularRows.setResponse(
      Symmetricx4.product(angularAxes, (this.inverseInertiaA + this.inverseInertiaB).timesEach(angularAxes)),
      minK,
    );
    const angularByLinear = Mat3x4.of(
      angularAxes.transposedTimes(spinsA.x + spinsB.x),
      angularAxes.transposedTimes(spinsA.y + spinsB.y),
      angularAxes.transposedTimes(spinsA.z + spinsB.z),
    );
    if (this.usesFrameOffset) this.secondByFirst = angularByLinear.transposed();
    else this.secondByFirst = angularByLinear;
  }
}
