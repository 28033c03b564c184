// The set-up of four six-axis joints. With FA and FB the axes of the joint's two frames, and pA and pB their origins:
//
//   linear coordinates    q = FAᵀ (pB − pA)
//   angular coordinates   θ = (atan2(−Q21, Q22), asin Q20, atan2(−Q10, Q00)),  Q = FAᵀ FB
//
// Turning B by +φ about an axis gives θ = −φ, as in Bullet; files give their limits in that sense.
import { StepSettings } from "../../body/StepSettings";
import { EPSILON, one, splat } from "../../math/floats";
import { Mat3x4 } from "../../math/Mat3x4";
import { Symmetricx4 } from "../../math/Symmetricx4";
import { Transformx4 } from "../../math/Transformx4";
import { atan2 } from "../../math/trig";
import { Vec3x4 } from "../../math/Vec3x4";
import { JointExtras } from "./JointExtras";
import { SpringLimits, SpringRates } from "./SpringAxis";
import { JointKind, SpringJointQuad } from "./SpringJoint";
import { JointEnd, SpringJointBatch } from "./SpringJointBatch";

/** One end of four joints, as the set-up of their rows works it out. */
@value
class PlacedEnd {
  /** The bodies' centres of mass, and the axes of the joints' frames. */
  center: Vec3x4;
  axes: Mat3x4;
  /** The lever arms of the linear rows, and the angular velocities that a unit impulse on each gives. */
  arms: Mat3x4;
  spins: Mat3x4;
}

/** What the set-up of a step's joints shares: the step's rates, and scratch for one batch. */
@unmanaged
export class JointSetup {
  rates: SpringRates;
  a: PlacedEnd;
  b: PlacedEnd;
  /** Sums over the dynamic ends: the response among the linear rows, and the inverse inertias. */
  linearResponse: Symmetricx4;
  inverseInertia: Symmetricx4;
  /** The rows' coordinates. */
  shifts: Vec3x4;
  angles: Vec3x4;
  sharesJointOrigin: bool;

  begin(settings: StepSettings): void {
    this.rates.set(settings);
    this.sharesJointOrigin = settings.profile.sharesJointOrigin;
  }
}

/** The definitions of four joints, in lanes. They are kept apart from the rows, which every pass reads. */
@unmanaged
export class SpringJointLanes {
  private frameA: Transformx4;
  private frameB: Transformx4;
  private linear: SpringLimits;
  private angular: SpringLimits;
  private extras: JointExtras;
  private hasExtras: bool;
  /** Whether the batch has the joints' ends swapped. */
  private isSwapped: bool;

  /** Fills the lanes and their batch from four joints, which must agree on `usesFrameOffset`. The first is no dummy. */
  assign(joints: SpringJointQuad, batch: SpringJointBatch): void {
    const a = joints.a.def;
    const b = joints.b.def;
    const c = joints.c.def;
    const d = joints.d.def;
    this.frameA = Transformx4.gather(a.frameA, b.frameA, c.frameA, d.frameA);
    this.frameB = Transformx4.gather(a.frameB, b.frameB, c.frameB, d.frameB);
    this.linear.gather(a.linear, b.linear, c.linear, d.linear);
    this.angular.gather(a.angular, b.angular, c.angular, d.angular);
    this.hasExtras = this.extras.assign(joints);
    // A cone changes the limits in each step.
    if (this.hasExtras) this.angular.isLocked = false;
    this.isSwapped = joints.a.kind == JointKind.OnlyAMoves;
    batch.isAnchored = joints.a.kind != JointKind.BothMove;
    batch.usesFrameOffset = a.usesFrameOffset;
    this.endA(batch).bodies.setLanes(joints.a.bodyA, joints.b.bodyA, joints.c.bodyA, joints.d.bodyA);
    this.endB(batch).bodies.setLanes(joints.a.bodyB, joints.b.bodyB, joints.c.bodyB, joints.d.bodyB);
  }

  /** Sets up a batch's six rows at the bodies' present poses. */
  prepare(batch: SpringJointBatch, setup: JointSetup): void {
    placeEnd(this.endA(batch), this.frameA, setup.a);
    placeEnd(this.endB(batch), this.frameB, setup.b);
    this.measureShifts(batch, setup);
    this.measureAngles(batch, setup);
    this.linear.prepare(batch.linearRows, setup.shifts, setup.rates);
    this.angular.prepare(batch.angularRows, setup.angles, setup.rates);
    if (this.isSwapped) {
      batch.angularAxes = -batch.angularAxes;
      batch.linearAxes = -batch.linearAxes;
    }
    prepareResponse(batch, setup);
    const angularRows = batch.angularRows;
    if (this.hasExtras) this.extras.drive(batch.linearRows.x, angularRows.x, angularRows.z, setup.rates.timeStep);
    if (batch.isAnchored) aimAtAnchors(batch);
  }

  @inline private endA(batch: SpringJointBatch): JointEnd {
    return this.isSwapped ? batch.b : batch.a;
  }

  @inline private endB(batch: SpringJointBatch): JointEnd {
    return this.isSwapped ? batch.a : batch.b;
  }

  /** Finds the linear rows' directions and coordinates. */
  private measureShifts(batch: SpringJointBatch, setup: JointSetup): void {
    const endA = this.endA(batch);
    const gap = setup.b.center - setup.a.center + (this.endB(batch).offset - endA.offset);
    if (setup.sharesJointOrigin) endA.offset += gap;
    setup.shifts = setup.a.axes.transposedTimes(gap);
    batch.linearAxes = setup.a.axes;
  }

  /** Finds the angular rows' directions and coordinates. */
  private measureAngles(batch: SpringJointBatch, setup: JointSetup): void {
    const axesA = setup.a.axes;
    const axesB = setup.b.axes;
    const limits = this.angular;
    const angles = setup.angles;
    const across = axesA.z.cross(axesB.x);
    const cosineY = across.lengthSquared().sqrt();
    angles.y = atan2(axesA.z.dot(axesB.x), cosineY);
    // Each row is about the direction that changes its own angle alone, negated to match the sense of θ.
    const aboutY = across * (-one() / cosineY.max(splat(EPSILON)));
    batch.angularAxes = Mat3x4.of(aboutY.cross(axesA.z), aboutY, axesB.x.cross(aboutY));
    angles.x = atan2(-axesA.z.dot(axesB.y), axesA.z.dot(axesB.z));
    angles.z = atan2(-axesA.y.dot(axesB.x), axesA.x.dot(axesB.x));
    if (this.hasExtras) this.extras.fitCone(limits.y, limits.z, angles.y, angles.z);
    angles.x = limits.x.nearest(angles.x);
    angles.y = limits.y.nearest(angles.y);
    angles.z = limits.z.nearest(angles.z);
  }
}

function placeEnd(end: JointEnd, frame: Transformx4, placed: PlacedEnd): void {
  const rotation = end.bodies.rotation;
  end.offset = rotation.rotate(frame.position);
  placed.axes = (rotation * frame.rotation).toMatrix();
  placed.center = end.bodies.position;
}

/** Finds how each row's impulse changes the speeds of all six. */
function prepareResponse(batch: SpringJointBatch, setup: JointSetup): void {
  const angularRows = batch.angularRows;
  const linearRows = batch.linearRows;
  const b = setup.b;
  findArms(batch.b, batch.linearAxes, b);
  if (batch.isAnchored && batch.usesFrameOffset) {
    // Bullet's "offset for constraint frame" weights an arm by the other body's share of the inverse mass, while the
    // other two angles are at their limits. Against a kinematic body, that removes the dynamic one's arm.
    b.arms.x = b.arms.x.unless(angularRows.y.isAtLimit & angularRows.z.isAtLimit);
    b.arms.y = b.arms.y.unless(angularRows.z.isAtLimit & angularRows.x.isAtLimit);
    b.arms.z = b.arms.z.unless(angularRows.x.isAtLimit & angularRows.y.isAtLimit);
  }
  findSpins(batch.b, b);
  setup.linearResponse = Symmetricx4.product(b.arms, b.spins);
  setup.inverseInertia = batch.b.inverseInertia;
  let inverseMass = batch.b.inverseMass;
  if (batch.isAnchored) {
    batch.arms = b.arms;
  } else {
    findArms(batch.a, batch.linearAxes, setup.a);
    findSpins(batch.a, setup.a);
    setup.linearResponse += Symmetricx4.product(setup.a.arms, setup.a.spins);
    setup.inverseInertia += batch.a.inverseInertia;
    for (let row = 0; row < 3; row++) b.spins.column(row).set(b.spins.column(row) + setup.a.spins.column(row));
    inverseMass += batch.a.inverseMass;
  }
  // The bound falls with the inverse masses, or heavy bodies would lose every row and fall off their joints.
  const minK = inverseMass.min(one()) * splat(EPSILON);
  setup.linearResponse.diagonal += Vec3x4.of(inverseMass, inverseMass, inverseMass);
  linearRows.setResponse(setup.linearResponse, minK);

  const axes = batch.angularAxes;
  for (let row = 0; row < 3; row++) {
    if (batch.usesFrameOffset) batch.secondByFirst.column(row).set(b.spins.transposedTimes(axes.column(row)));
    else batch.secondByFirst.column(row).set(axes.transposedTimes(b.spins.column(row)));
    setup.a.spins.column(row).set(setup.inverseInertia * axes.column(row));
  }
  angularRows.setResponse(Symmetricx4.product(axes, setup.a.spins), minK);
}

function findArms(end: JointEnd, axes: Mat3x4, placed: PlacedEnd): void {
  const offset = Vec3x4.of(end.offset.x, end.offset.y, end.offset.z);
  placed.arms.x = offset.cross(axes.x);
  placed.arms.y = offset.cross(axes.y);
  placed.arms.z = offset.cross(axes.z);
}

function findSpins(end: JointEnd, placed: PlacedEnd): void {
  const inverse = end.bodies.inverseMass;
  end.inverseMass = inverse.linear;
  end.inverseInertia = inverse.angular;
  placed.spins.x = inverse.angular * placed.arms.x;
  placed.spins.y = inverse.angular * placed.arms.y;
  placed.spins.z = inverse.angular * placed.arms.z;
}

/** Adds the speeds of a batch's kinematic bodies to its rows' targets, so that no pass need read those bodies. */
function aimAtAnchors(batch: SpringJointBatch): void {
  const velocity = batch.a.bodies.velocity;
  batch.angularRows.shiftTargets(batch.angularAxes.transposedTimes(velocity.angular));
  batch.linearRows.shiftTargets(batch.linearAxes.transposedTimes(velocity.at(batch.a.offset)));
}
