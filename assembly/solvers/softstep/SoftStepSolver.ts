import { BodySim } from "../../body/BodySim";
import { Motion } from "../../body/BodyDef";
import { BodySet } from "../../body/BodySet";
import { StepSettings } from "../../body/StepSettings";
import { Collider } from "../../body/Collider";
import { PairCache } from "./collision/PairCache";
import { BroadPhase } from "./collision/BroadPhase";
import { sweepFastBodies } from "./collision/continuous";
import { List, newList } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { Batcher } from "../../body/Batcher";
import { Forces } from "../../body/Forces";
import { IslandSolver } from "./IslandSolver";
import { Islands } from "./Islands";
import { JointSim } from "./JointSim";
import { advanceToTarget, setKinematicVelocity } from "./kinematics";

/**
 * The soft-step solver (Catto, Solver2D, 2024), which moves actors. It solves every contact and joint that one of its
 * own bodies has. A step is `begin`, `solveOwnBatches`, `finish` and `endStep`.
 */
@unmanaged
export class SoftStepSolver {
  broadPhase: BroadPhase;
  pairs: PairCache;
  islands: Islands;
  islandSolver: IslandSolver;
  /** Whether the solver has no body and no joint. */
  isEmpty: bool;
  /** Whether nothing moved in the last step and no command has come since, so that the next step may be skipped. */
  isIdle: bool;
  /** Whether a command has come since the last step, which may have changed a velocity. */
  private hasCommands: bool;
  /** The bodies that this solver moves. */
  private own: BodySet;
  /** The bodies that another solver moves. They take part in contacts and joints here, but are never integrated. */
  private foreign: BodySet;
  private dynamicBodies: List<BodySim>;
  private kinematicBodies: List<BodySim>;
  /** The unbroken joints that hold at least one dynamic body. */
  private joints: List<JointSim>;
  /** Whether any body, its own or foreign, asks for contact reports. */
  private reportsContacts: bool;
  /** Whether one of its own bodies has jumped since the last step. */
  private hasJumps: bool;
  /** Whether one of its own bodies has jumped since the last `flushJumps`. */
  private hasUnflushedJumps: bool;
  /** The number of steps, the present one included, in which kinematic bodies reach their targets. */
  private stepsLeft: i32;

  /** @param colliders The colliders of both sets, by id. The caller keeps this list and the two sets up to date. */
  static create(
    own: BodySet,
    foreign: BodySet,
    colliders: List<Collider | null>,
    batcher: Batcher,
    ground: BodySim,
  ): SoftStepSolver {
    const solver = Memory.allocate<SoftStepSolver>();
    solver.own = own;
    solver.foreign = foreign;
    solver.broadPhase = BroadPhase.create(colliders, own.colliders, foreign.colliders);
    solver.pairs = PairCache.create();
    solver.islands = Islands.create();
    solver.islandSolver = IslandSolver.create(batcher, ground);
    solver.dynamicBodies = newList<BodySim>();
    solver.kinematicBodies = newList<BodySim>();
    solver.joints = newList<JointSim>();
    solver.isEmpty = true;
    return solver;
  }

  release(): void {
    this.broadPhase.release();
    this.pairs.release();
    this.islands.release();
    this.islandSolver.release();
    this.dynamicBodies.release();
    this.kinematicBodies.release();
    this.joints.release();
    Memory.release(this);
  }

  /**
   * Rebuilds the solver's lists, after a body, collider or joint was added or removed or a body changed its motion.
   *
   * @param joints The world's joints by id. Free slots hold null.
   */
  rebuild(joints: List<JointSim | null>): void {
    const bodies = this.own.bodies;
    this.dynamicBodies.clear();
    this.kinematicBodies.clear();
    this.isEmpty = !bodies.length;
    this.reportsContacts = asksForReports(bodies) || asksForReports(this.foreign.bodies);
    for (let i = 0; i < bodies.length; i++) {
      const body = bodies[i];
      body.jointCount = 0;
      if (body.def.motion != Motion.Static) (body.isDynamic ? this.dynamicBodies : this.kinematicBodies).push(body);
    }
    this.joints.clear();
    this.pairs.jointFilter.clear();
    for (let id = 0; id < joints.length; id++) {
      const joint = joints[id];
      if (!joint || joint.isBroken) continue;
      this.isEmpty = false;
      if (joint.bodyA.canSleep) joint.bodyA.jointCount++;
      if (joint.bodyB.canSleep) joint.bodyB.jointCount++;
      if (!joint.def.collides) this.pairs.jointFilter.add(joint.bodyA, joint.bodyB);
      if (joint.bodyA.isDynamic || joint.bodyB.isDynamic) this.joints.push(joint);
    }
    this.pairs.needsRefilter = true;
    this.broadPhase.rebuild();
  }

  /** Notes a command that may set a body moving. */
  @inline noteCommand(): void {
    this.isIdle = false;
    this.hasCommands = true;
  }

  /** Notes that `hasJumped` was set on one of its own bodies. */
  noteJump(): void {
    this.hasJumps = this.hasUnflushedJumps = true;
  }

  /** Brings the broad phase up to date with the bodies that have jumped. */
  flushJumps(meter: f32): void {
    if (this.hasUnflushedJumps) this.broadPhase.updateJumpedBounds(meter);
    this.hasUnflushedJumps = false;
  }

  /** Takes up the poses, bounds and flags that a snapshot has just loaded. */
  restart(): void {
    this.broadPhase.restart();
    this.hasJumps = this.hasCommands = true;
  }

  /** Gives the kinematic bodies the velocities that reach their targets in `stepsLeft` steps. */
  setKinematicVelocities(stepsLeft: i32, timeStep: f32): void {
    this.stepsLeft = stepsLeft;
    for (let i = 0; i < this.kinematicBodies.length; i++)
      setKinematicVelocity(this.kinematicBodies[i], stepsLeft, timeStep);
  }

  /** Runs the broad phase and the narrow phase, and builds the islands. */
  begin(settings: StepSettings): void {
    const broadPhase = this.broadPhase;
    if (this.hasCommands) broadPhase.updateLaunchedBounds(settings);
    this.hasCommands = false;
    broadPhase.updateForeignBounds(settings);
    this.pairs.prune(true);
    const known = this.pairs.pairs.length;
    broadPhase.findPairs(this.pairs.pairs);
    if (this.pairs.pairs.length > known) this.pairs.sort();
    this.pairs.update(settings);
    for (let i = 0; i < this.joints.length; i++) {
      const joint = this.joints[i];
      if (joint.isDriven || joint.bodyA.isMoving || joint.bodyB.isMoving) joint.wakeBodies();
      else if (joint.bodyA.hasJumped || joint.bodyB.hasJumped) joint.wakeAfterJump();
    }
    this.islands.build(this.dynamicBodies, this.pairs.pairs, this.joints, settings);
  }

  /** Solves every batch of islands in its substeps, except the foreign batch, which the caller solves. */
  solveOwnBatches(forces: Forces, settings: StepSettings): void {
    const solver = this.islandSolver;
    for (let i = 1; i < this.islands.batchCount; i++) {
      const batch = this.islands.batch(i);
      solver.begin(batch, batch.substeps, forces, settings);
      for (let substep = 0; substep < batch.substeps; substep++) {
        solver.integrateVelocities();
        solver.warmStart();
        solver.solve();
        solver.integratePositions();
        solver.relax();
      }
      solver.finish(settings.timeStep);
    }
  }

  /**
   * Reports contacts, moves the kinematic bodies, runs continuous collision detection and updates the broad phase.
   *
   * @returns Whether a joint has broken, in which case the caller must `rebuild` before the next step.
   */
  finish(settings: StepSettings, stamp: i32): bool {
    let isIdle = !this.foreign.bodies.length && this.islands.batchCount == 1;
    if (this.reportsContacts) this.pairs.reportContacts(settings);
    for (let i = 0; i < this.kinematicBodies.length; i++) {
      const body = this.kinematicBodies[i];
      if (!body.hasTarget) continue;
      advanceToTarget(body, this.stepsLeft);
      if (!body.isMoving) continue;
      body.movedStamp = stamp;
      isIdle = false;
    }
    for (let i = 0; i < this.dynamicBodies.length; i++)
      if (!this.dynamicBodies[i].isAsleep) this.dynamicBodies[i].movedStamp = stamp;
    sweepFastBodies(this.broadPhase, this.pairs.jointFilter, settings);
    this.broadPhase.updateMovedBounds(settings);
    this.isIdle = isIdle;
    for (let i = 0; i < this.joints.length; i++) if (this.joints[i].isBroken) return true;
    return false;
  }

  /**
   * Clears `hasJumped`, and counts the jump as a move. Call it after every step, even one that this solver has skipped.
   */
  endStep(stamp: i32): void {
    if (!this.hasJumps) return;
    this.hasJumps = false;
    for (let i = 0; i < this.own.bodies.length; i++) {
      const body = this.own.bodies[i];
      if (!body.hasJumped) continue;
      body.hasJumped = false;
      body.movedStamp = stamp;
    }
  }
}

function asksForReports(bodies: List<BodySim>): bool {
  for (let i = 0; i < bodies.length; i++) if (bodies[i].def.reporting.asksAny) return true;
  return false;
}
