import { Body } from "../../body/Body";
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
import { Group } from "./Group";
import { Joint, JointQuad } from "./Joint";
import { JointBatch } from "./JointBatch";
import { ManifoldBatch } from "./ManifoldBatch";
import { accelerate, advance, beginMoving, beginTurning, finishMoving } from "./motion";
import { Substep } from "./Substep";

/** Takes one group at a time through a step: `begin`, then `push`, `solve` and `relax` in each substep, and `finish`. */
@unmanaged
export class GroupSolver {
  private substep: Substep;
  private group: Group;
  /** Seconds of the step that are done. */
  private elapsed: f32;
  private batcher: Batcher;
  private manifoldLanes: List<Manifold>;
  private jointLanes: List<Joint>;
  private manifolds: Records<ManifoldBatch>;
  private joints: Records<JointBatch>;
  /** These fill unused lanes. */
  private idler: Body;
  private idleManifold: Manifold;
  private idleJoint: Joint;

  /** @param ground A kinematic body that never moves. */
  static create(batcher: Batcher, ground: Body): GroupSolver {
    const solver = Memory.allocate<GroupSolver>();
    solver.substep = Memory.allocate<Substep>();
    solver.batcher = batcher;
    solver.manifoldLanes = newList<Manifold>();
    solver.jointLanes = newList<Joint>();
    solver.manifolds = newRecords<ManifoldBatch>();
    solver.joints = newRecords<JointBatch>();
    solver.idler = Body.create();
    solver.idler.def.freeTurns = one();
    solver.idleManifold = Manifold.create(ground, ground);
    solver.idleJoint = Joint.create(ground, ground);
    return solver;
  }

  release(): void {
    Memory.release(this.substep);
    this.manifoldLanes.release();
    this.jointLanes.release();
    this.manifolds.release();
    this.joints.release();
    Memory.release(this.idler);
    Memory.release(this.idleManifold);
    Memory.release(this.idleJoint);
    Memory.release(this);
  }

  begin(group: Group, substeps: i32, forces: Forces, settings: StepSettings): void {
    const timeStep = settings.timeStep;
    const substep = this.substep;
    const bodies = group.bodies;
    this.group = group;
    this.elapsed = 0;
    substep.time = timeStep / <f32>substeps;
    substep.rate = 1 / substep.time;
    substep.meter = settings.meter;
    for (let i = 0; i < bodies.length; i++) beginMoving(bodies[i], forces, settings, substep.time);
    bodies.padToQuads(this.idler);
    for (let i = 0; i < bodies.length; i += 4) beginTurning(bodies.quad<BodyQuad>(i), timeStep);

    this.batcher.arrange(group.joints, this.jointLanes, this.idleJoint);
    this.joints.resize(this.jointLanes.length >> 2);
    for (let i = 0; i < this.joints.length; i++)
      this.joints[i].prepare(this.jointLanes.quad<JointQuad>(i << 2), substep);
    group.addChained();
    this.batcher.arrange(group.manifolds, this.manifoldLanes, this.idleManifold);
    this.manifolds.resize(this.manifoldLanes.length >> 2);
    for (let i = 0; i < this.manifolds.length; i++) this.manifolds[i].prepare(this.manifoldQuad(i), substep);
  }

  /** Applies the outer forces, and those that the constraints had in the last substep. */
  push(): void {
    const bodies = this.group.bodies;
    for (let i = 0; i < bodies.length; i++) accelerate(bodies[i]);
    for (let i = 0; i < this.joints.length; i++) this.joints[i].warmStart();
    for (let i = 0; i < this.manifolds.length; i++) this.manifolds[i].warmStart();
  }

  solve(): void {
    for (let i = 0; i < this.joints.length; i++) this.joints[i].solve(this.substep, true);
    for (let i = 0; i < this.manifolds.length; i++) this.manifolds[i].solve(this.substep);
  }

  /** Moves the bodies, and then takes back the speed that correcting errors gave them. */
  relax(): void {
    const bodies = this.group.bodies;
    const movers = this.group.movers;
    this.elapsed += this.substep.time;
    for (let i = 0; i < bodies.length; i += 4) advance(bodies.quad<BodyQuad>(i), this.substep.time);
    for (let i = 0; i < movers.length; i++)
      movers[i].progress = Transform.identity().advanced(movers[i].state.velocity, this.elapsed);
    for (let i = 0; i < this.joints.length; i++) this.joints[i].relax(this.substep);
    for (let i = 0; i < this.manifolds.length; i++) this.manifolds[i].relax(this.substep);
  }

  finish(timeStep: f32): void {
    const group = this.group;
    for (let i = 0; i < this.joints.length; i++)
      this.joints[i].finish(this.jointLanes.quad<JointQuad>(i << 2), this.substep, timeStep);
    for (let i = 0; i < this.manifolds.length; i++) {
      const batch = this.manifolds[i];
      batch.saveForces(this.manifoldQuad(i), this.substep);
      if (batch.bounces) batch.bounce();
      batch.saveOutcome(this.manifoldQuad(i));
    }
    for (let i = 0; i < group.movers.length; i++) group.movers[i].progress = Transform.identity();
    let hasRescued = false;
    for (let i = 0; i < group.bodies.length; i++) {
      const body = group.bodies[i];
      body.wasRescued = body != this.idler && !finishMoving(body, timeStep);
      if (!body.wasRescued) continue;
      report(ReportKind.Rescue, body.def.tag);
      hasRescued = true;
    }
    if (hasRescued) this.forgetRunawayForces();
  }

  /** The next step would start with them, and run away again. */
  forgetRunawayForces(): void {
    const group = this.group;
    for (let i = 0; i < group.joints.length; i++) {
      const joint = group.joints[i];
      if (i32(hasRunAway(joint.bodyA)) | i32(hasRunAway(joint.bodyB))) joint.forgetForces();
    }
    for (let i = 0; i < group.manifolds.length; i++) {
      const manifold = group.manifolds[i];
      if (i32(hasRunAway(manifold.bodyA)) | i32(hasRunAway(manifold.bodyB))) manifold.forgetForces();
    }
  }

  private manifoldQuad(batch: i32): ManifoldQuad {
    return this.manifoldLanes.quad<ManifoldQuad>(batch << 2);
  }
}

/** A tuned body has had its own check before `relax`, which may still have spoilt its velocity. It is then stopped. */
function hasRunAway(body: Body): bool {
  if (!body.def.isBulletBody) return body.wasRescued;
  const velocity = body.state.velocity;
  if (lengthSquared(velocity.linear) + lengthSquared(velocity.angular) < Infinity) return false;
  body.stop();
  report(ReportKind.Rescue, body.def.tag);
  return true;
}
