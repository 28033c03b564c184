// The constraints of four joints, whose coordinates and responses are computed afresh in every substep.
//
// A torque on a body that is held at a point must turn it about that point, not about its centre. The angular rows
// therefore use the response that remains with the linear locks in force (the Schur complement), and one pass solves a
// hinge or a weld exactly, however long its lever.
import { Velocityx4 } from "../../body/BodyQuad";
import { ReportKind, report } from "../../protocol/reports";
import { Floats, Mask, maskOf, splat } from "../../math/floats";
import { Mat3x4 } from "../../math/Mat3x4";
import { Symmetricx4 } from "../../math/Symmetricx4";
import { Transformx4 } from "../../math/Transformx4";
import { lengthSquared } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";
import { PointJacobian } from "./PointJacobian";
import { JointSim, JointQuad } from "./JointSim";
import { JointAxes } from "./JointAxes";
import { angularCoordinates, linearCoordinates } from "./jointCoordinates";
import { Substep } from "./Substep";

/** The constraints of four joints that share no dynamic body, a joint to a lane. */
@unmanaged
export class JointBatch {
  private jacobian: PointJacobian;
  /** The joint's frame on each body, in world axes about that body's centre, as it was when the step began. */
  private frameA: Transformx4;
  private frameB: Transformx4;
  /** The vector from A's centre to B's when the step began. */
  private between: Vec3x4;
  private isRadial: Mask;
  private isPinned: Mask;
  private isCone: Mask;
  private twist: Floats;
  private linearAxes: Mat3x4;
  private angularAxes: Mat3x4;
  /** What each linear impulse adds to the three angular speeds. */
  private angularByLinear: Mat3x4;
  /** The linear and angular impulses of the step's substeps so far, in world space. */
  private totalImpulse: Velocityx4;
  private linear: JointAxes;
  private angular: JointAxes;

  prepare(joints: JointQuad, substep: Substep): void {
    const j0 = joints.a;
    const j1 = joints.b;
    const j2 = joints.c;
    const j3 = joints.d;
    const a = this.jacobian.a;
    const b = this.jacobian.b;
    a.assign(j0.bodyA, j1.bodyA, j2.bodyA, j3.bodyA);
    b.assign(j0.bodyB, j1.bodyB, j2.bodyB, j3.bodyB);
    this.frameA = Transformx4.gather(j0.def.frameA, j1.def.frameA, j2.def.frameA, j3.def.frameA).turnedBy(
      a.bodies.rotation,
    );
    this.frameB = Transformx4.gather(j0.def.frameB, j1.def.frameB, j2.def.frameB, j3.def.frameB).turnedBy(
      b.bodies.rotation,
    );
    this.between = b.bodies.position - a.bodies.position;
    this.isRadial = maskOf(j0.def.isRadial, j1.def.isRadial, j2.def.isRadial, j3.def.isRadial);
    this.isPinned = maskOf(j0.isPinned, j1.isPinned, j2.isPinned, j3.isPinned);
    this.isCone = maskOf(j0.def.isCone, j1.def.isCone, j2.def.isCone, j3.def.isCone);
    this.twist = f32x4(j0.twist, j1.twist, j2.twist, j3.twist);
    this.totalImpulse = Velocityx4.of(Vec3x4.zero(), Vec3x4.zero());
    this.linear.define(j0.def.linear, j1.def.linear, j2.def.linear, j3.def.linear);
    this.angular.define(j0.def.angular, j1.def.angular, j2.def.angular, j3.def.angular);
    this.linear.loadForces(j0.linear, j1.linear, j2.linear, j3.linear, splat(substep.time));
    this.angular.loadForces(j0.angular, j1.angular, j2.angular, j3.angular, splat(substep.time));
    this.updateJacobian();
  }

  warmStart(): void {
    this.jacobian.apply(this.impulse, this.jacobian.a.bodies.velocity, this.jacobian.b.bodies.velocity);
  }

  /**
   * Solves the joints once.
   *
   * @param useBias Whether this is the biased pass, which comes before the bodies move and also removes errors.
   */
  solve(substep: Substep, useBias: bool): void {
    const a = this.jacobian.a.bodies.velocity;
    const b = this.jacobian.b.bodies.velocity;
    const relative = this.jacobian.relative(a, b);
    const linearImpulse = this.linear.solve(this.linearAxes.transposedTimes(relative.linear), substep, useBias, false);
    const spins = this.angularAxes.transposedTimes(relative.angular) + this.angularByLinear * linearImpulse;
    const angularImpulse = this.angular.solve(spins, substep, useBias, true);
    const lockImpulse = this.linear.solveLocks(this.angularByLinear.transposedTimes(angularImpulse));
    // Both parts soften together. Either alone would turn a body on a long lever far more than its load does.
    const impulse = this.linearAxes * (linearImpulse + lockImpulse + this.linear.soften(useBias));
    this.jacobian.apply(
      Velocityx4.of(impulse, this.angularAxes * (angularImpulse + this.angular.soften(useBias))),
      a,
      b,
    );
  }

  /** The relaxing pass, after the bodies have moved. It takes back the speed that the bias gave them. */
  relax(substep: Substep): void {
    this.updateJacobian();
    this.solve(substep, false);
    this.totalImpulse += this.impulse;
  }

  /** Saves the warm start, and breaks the joints whose mean force or torque over the step was too great. */
  finish(joints: JointQuad, substep: Substep, timeStep: f32): void {
    for (let lane = 0; lane < 4; lane++) {
      const joint = load<JointSim>(changetype<usize>(joints) + lane * sizeof<JointSim>());
      this.linear.saveForces(joint.linear, lane, splat(substep.rate));
      this.angular.saveForces(joint.angular, lane, splat(substep.rate));
      joint.twist = this.twist.lane(lane);
      const force = sqrt(lengthSquared(this.totalImpulse.linear.lane(lane))) / timeStep;
      const torque = sqrt(lengthSquared(this.totalImpulse.angular.lane(lane))) / timeStep;
      joint.isBroken = force > joint.def.breakForce || torque > joint.def.breakTorque;
      if (joint.isBroken) report(ReportKind.Break, joint.def.tag);
    }
  }

  private get impulse(): Velocityx4 {
    return Velocityx4.of(this.linearAxes * this.linear.impulse, this.angularAxes * this.angular.impulse);
  }

  /** Computes the coordinates, their directions and their responses at the bodies' present poses. */
  private updateJacobian(): void {
    const jacobian = this.jacobian;
    const deltaA = jacobian.a.bodies.delta;
    const deltaB = jacobian.b.bodies.delta;
    const frameA = this.frameA.turnedBy(deltaA.rotation);
    const frameB = this.frameB.turnedBy(deltaB.rotation);
    const axesA = frameA.rotation.toMatrix();
    // The impulse acts on both bodies at B's origin, so a joint that has slid or stretched still conserves angular
    // momentum. A pin pulls along its own stretch, which conserves it too. It acts at each body's own origin and in
    // world axes, since a great force that turned with a light body A would drive that body round.
    const reach = this.between + (deltaB.position - deltaA.position) + frameB.position;
    jacobian.a.offset = Vec3x4.choose(this.isPinned, frameA.position, reach);
    jacobian.b.offset = frameB.position;
    const linear = linearCoordinates(axesA, reach - frameA.position, this.isRadial, this.isPinned);
    const angular = angularCoordinates(axesA, frameA.rotation.conjugate() * frameB.rotation, this.isCone);
    this.linearAxes = linear.directions;
    this.angularAxes = angular.directions;

    const linearAxes = this.linearAxes;
    const angularAxes = this.angularAxes;
    const byX = jacobian.responseTo(linearAxes.x);
    const byY = jacobian.responseTo(linearAxes.y);
    const byZ = jacobian.responseTo(linearAxes.z);
    this.angularByLinear = Mat3x4.of(
      angularAxes.transposedTimes(byX.angular),
      angularAxes.transposedTimes(byY.angular),
      angularAxes.transposedTimes(byZ.angular),
    );
    this.linear.setCoordinates(linear.values, inBasis(linearAxes, byX.linear, byY.linear, byZ.linear));

    const inverseInertia = jacobian.inverseInertia;
    const free = inBasis(
      angularAxes,
      inverseInertia * angularAxes.x,
      inverseInertia * angularAxes.y,
      inverseInertia * angularAxes.z,
    );
    const linearByAngular = this.angularByLinear.transposed();
    const mass = this.linear.lockMass;
    const taken = inBasis(
      linearByAngular,
      mass * linearByAngular.x,
      mass * linearByAngular.y,
      mass * linearByAngular.z,
    );
    this.angular.setCoordinates(angular.values, free + taken.scaled(splat(-1)));
    this.twist = this.angular.unwrapTwist(this.twist);
  }
}

/** A matrix M in the basis B, which is Bᵀ M B, from the columns of M B. */
function inBasis(basis: Mat3x4, x: Vec3x4, y: Vec3x4, z: Vec3x4): Symmetricx4 {
  return Symmetricx4.fromColumns(basis.transposedTimes(x), basis.transposedTimes(y), basis.transposedTimes(z));
}
