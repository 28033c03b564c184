import { BodySim } from "../../body/BodySim";
import { BodyQuad } from "../../body/BodyQuad";
import { StepSettings } from "../../body/StepSettings";
import { Manifold, ManifoldQuad } from "./collision/Manifold";
import { List, Records, newList, newRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { ReportKind, report } from "../../protocol/reports";
import { one } from "../../math/floats";
import { Transform } from "../../math/Transform";
import { lengthSquared } from "../../math/vec3";
import { Batcher } from "../../body/Batcher";
import { Forces } from "../../body/Forces";
import { addGeometricStiffness, raiseInertia, restoreInertia } from "./geometricStiffness";
import { IslandBatch } from "./IslandBatch";
import { JointSim, JointQuad } from "./JointSim";
import { JointBatch } from "./JointBatch";
import { ManifoldBatch } from "./ManifoldBatch";
import { integrateVelocity, integratePositions, prepareBody, prepareRotations, finalizeBody } from "./integrate";
import { Substep } from "./Substep";

/**
 * Takes one batch of islands at a time through a step. Call `begin`; then in each substep `integrateVelocities`,
 * `warmStart`, `solve`, `integratePositions` and `relax`; and then `finish`.
 */
@unmanaged
export class IslandSolver {
  private substep: Substep;
  private batch: IslandBatch;
  /** The time (s) that the step's substeps have covered so far. */
  private elapsed: f32;
  private batcher: Batcher;
  private manifoldLanes: List<Manifold>;
  private jointLanes: List<JointSim>;
  private manifolds: Records<ManifoldBatch>;
  private joints: Records<JointBatch>;
  /** The dummies fill the unused lanes of batches. */
  private dummyBody: BodySim;
  private dummyManifold: Manifold;
  private dummyJoint: JointSim;

  /** @param ground A kinematic body that never moves. */
  static create(batcher: Batcher, ground: BodySim): IslandSolver {
    const solver = Memory.allocate<IslandSolver>();
    solver.substep = Memory.allocate<Substep>();
    solver.batcher = batcher;
    solver.manifoldLanes = newList<Manifold>();
    solver.jointLanes = newList<JointSim>();
    solver.manifolds = newRecords<ManifoldBatch>();
    solver.joints = newRecords<JointBatch>();
    solver.dummyBody = BodySim.create();
    solver.dummyBody.def.angularFactor = one();
    solver.dummyManifold = Manifold.create(ground, ground);
    solver.dummyJoint = JointSim.create(ground, ground);
    return solver;
  }

  release(): void {
    Memory.release(this.substep);
    this.manifoldLanes.release();
    this.jointLanes.release();
    this.manifolds.release();
    this.joints.release();
    Memory.release(this.dummyBody);
    Memory.release(this.dummyManifold);
    Memory.release(this.dummyJoint);
    Memory.release(this);
  }

  /** Prepares the bodies and constraints of a batch for a step of this many substeps. */
  begin(batch: IslandBatch, substeps: i32, forces: Forces, settings: StepSettings): void {
    const timeStep = settings.timeStep;
    const substep = this.substep;
    const bodies = batch.bodies;
    this.batch = batch;
    this.elapsed = 0;
    substep.time = timeStep / <f32>substeps;
    substep.rate = 1 / substep.time;
    substep.meter = settings.meter;
    for (let i = 0; i < batch.joints.length; i++) addGeometricStiffness(batch.joints[i]);
    for (let i = 0; i < bodies.length; i++) {
      const body = bodies[i];
      if (body.jointCount) raiseInertia(body, substep.time);
      prepareBody(body, forces, settings, substep.time);
    }
    bodies.padToQuads(this.dummyBody);
    for (let i = 0; i < bodies.length; i += 4) prepareRotations(bodies.quad<BodyQuad>(i), timeStep);

    this.batcher.arrange(batch.joints, this.jointLanes, this.dummyJoint);
    this.joints.resize(this.jointLanes.length >> 2);
    for (let i = 0; i < this.joints.length; i++)
      this.joints[i].prepare(this.jointLanes.quad<JointQuad>(i << 2), substep);
    batch.addChainedManifolds();
    this.batcher.arrange(batch.manifolds, this.manifoldLanes, this.dummyManifold);
    this.manifolds.resize(this.manifoldLanes.length >> 2);
    for (let i = 0; i < this.manifolds.length; i++) this.manifolds[i].prepare(this.manifoldQuad(i), substep);
  }

  /** Applies one substep of gravity, external forces and damping. */
  integrateVelocities(): void {
    const bodies = this.batch.bodies;
    for (let i = 0; i < bodies.length; i++) integrateVelocity(bodies[i]);
  }

  /** Warm starting: applies the impulses that the constraints had in the last substep. */
  warmStart(): void {
    for (let i = 0; i < this.joints.length; i++) this.joints[i].warmStart();
    for (let i = 0; i < this.manifolds.length; i++) this.manifolds[i].warmStart();
  }

  /** The biased pass: solves each constraint once, and aims to remove a share of its position error. */
  solve(): void {
    for (let i = 0; i < this.joints.length; i++) this.joints[i].solve(this.substep, true);
    for (let i = 0; i < this.manifolds.length; i++) this.manifolds[i].solve(this.substep);
  }

  /** Advances each body's `delta` by one substep of its velocity. */
  integratePositions(): void {
    const bodies = this.batch.bodies;
    const movingKinematics = this.batch.movingKinematics;
    this.elapsed += this.substep.time;
    for (let i = 0; i < bodies.length; i += 4) integratePositions(bodies.quad<BodyQuad>(i), this.substep.time);
    for (let i = 0; i < movingKinematics.length; i++)
      movingKinematics[i].delta = Transform.identity().advanced(movingKinematics[i].state.velocity, this.elapsed);
  }

  /**
   * The relaxing pass: solves without bias at the new poses, which takes back the speed that correcting errors gave.
   */
  relax(): void {
    for (let i = 0; i < this.joints.length; i++) this.joints[i].relax(this.substep);
    for (let i = 0; i < this.manifolds.length; i++) this.manifolds[i].relax(this.substep);
  }

  /** Saves the warm starts, applies restitution and moves the bodies to their new poses. */
  finish(timeStep: f32): void {
    const batch = this.batch;
    for (let i = 0; i < this.joints.length; i++)
      this.joints[i].finish(this.jointLanes.quad<JointQuad>(i << 2), this.substep, timeStep);
    for (let i = 0; i < this.manifolds.length; i++) {
      const contacts = this.manifolds[i];
      contacts.saveForces(this.manifoldQuad(i), this.substep);
      if (contacts.hasRestitution) contacts.applyRestitution();
      contacts.saveOutcome(this.manifoldQuad(i));
    }
    for (let i = 0; i < batch.movingKinematics.length; i++) batch.movingKinematics[i].delta = Transform.identity();
    let hasRescued = false;
    for (let i = 0; i < batch.bodies.length; i++) {
      const body = batch.bodies[i];
      if (body.jointCount) restoreInertia(body);
      body.wasRescued = body != this.dummyBody && !finalizeBody(body, timeStep);
      if (!body.wasRescued) continue;
      report(ReportKind.Rescue, body.def.tag);
      hasRescued = true;
    }
    if (hasRescued) this.clearDivergedWarmStarts();
  }

  /** Clears the warm starts of the constraints on bodies that have diverged, which would make them diverge again. */
  clearDivergedWarmStarts(): void {
    const batch = this.batch;
    for (let i = 0; i < batch.joints.length; i++) {
      const joint = batch.joints[i];
      if (i32(hasDiverged(joint.bodyA)) | i32(hasDiverged(joint.bodyB))) joint.clearWarmStart();
    }
    for (let i = 0; i < batch.manifolds.length; i++) {
      const manifold = batch.manifolds[i];
      if (i32(hasDiverged(manifold.bodyA)) | i32(hasDiverged(manifold.bodyB))) manifold.clearWarmStart();
    }
  }

  private manifoldQuad(index: i32): ManifoldQuad {
    return this.manifoldLanes.quad<ManifoldQuad>(index << 2);
  }
}

/**
 * Whether a body has diverged in this step. A foreign body is checked by its own solver before `relax`, which may still
 * spoil its velocity. In that case it is stopped and reported here.
 */
function hasDiverged(body: BodySim): bool {
  if (body.wasRescued) return true;
  const velocity = body.state.velocity;
  if (lengthSquared(velocity.linear) + lengthSquared(velocity.angular) < Infinity) return false;
  body.stop();
  report(ReportKind.Rescue, body.def.tag);
  return true;
}
