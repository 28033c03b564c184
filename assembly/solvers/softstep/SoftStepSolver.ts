import { Body } from "../../body/Body";
import { Motion } from "../../body/BodyDef";
import { StepSettings } from "../../body/StepSettings";
import { Collider } from "../../body/Collider";
import { PairSet } from "./collision/PairSet";
import { Proxies } from "./collision/Proxies";
import { sweepFastBodies } from "./collision/sweeps";
import { List, newList } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { lengthSquared } from "../../math/vec3";
import { Batcher } from "../../body/Batcher";
import { Forces } from "../../body/Forces";
import { GroupSolver } from "./GroupSolver";
import { Islands } from "./Islands";
import { Joint } from "./Joint";

/** Steps the bodies that are not tuned, with every contact and joint that such a body has. */
@unmanaged
export class SoftStepSolver {
  proxies: Proxies;
  pairs: PairSet;
  islands: Islands;
  groups: GroupSolver;
  /** There is no such body and no joint. */
  isEmpty: bool;
  /** Nothing moved in the last step, and nothing has been asked since. */
  isQuiet: bool;
  private dynamicBodies: List<Body>;
  private kinematicBodies: List<Body>;
  /** Those that hold, and hold a dynamic body. */
  private joints: List<Joint>;
  private hasBulletBodies: bool;
  private reportsContacts: bool;

  static create(colliders: List<Collider | null>, batcher: Batcher, ground: Body): SoftStepSolver {
    const solver = Memory.allocate<SoftStepSolver>();
    solver.proxies = Proxies.create(colliders);
    solver.pairs = PairSet.create();
    solver.islands = Islands.create();
    solver.groups = GroupSolver.create(batcher, ground);
    solver.dynamicBodies = newList<Body>();
    solver.kinematicBodies = newList<Body>();
    solver.joints = newList<Joint>();
    solver.isEmpty = true;
    return solver;
  }

  release(): void {
    this.proxies.release();
    this.pairs.release();
    this.islands.release();
    this.groups.release();
    this.dynamicBodies.release();
    this.kinematicBodies.release();
    this.joints.release();
    Memory.release(this);
  }

  /** Call it whenever something has come, gone or changed kind. Free slots hold null. */
  track(bodies: List<Body | null>, joints: List<Joint | null>): void {
    this.dynamicBodies.clear();
    this.kinematicBodies.clear();
    this.isEmpty = true;
    this.hasBulletBodies = this.reportsContacts = false;
    for (let id = 0; id < bodies.length; id++) {
      const body = bodies[id];
      if (!body) continue;
      if (body.def.reporting.asksAny) this.reportsContacts = true;
      if (body.def.isBulletBody) this.hasBulletBodies = true;
      else this.isEmpty = false;
      if (!body.def.isBulletBody && body.def.motion != Motion.Static)
        (body.isDynamic ? this.dynamicBodies : this.kinematicBodies).push(body);
    }
    this.joints.clear();
    this.pairs.exemptions.clear();
    for (let id = 0; id < joints.length; id++) {
      const joint = joints[id];
      if (!joint || joint.isBroken) continue;
      this.isEmpty = false;
      if (!joint.def.collides) this.pairs.exemptions.add(joint.bodyA, joint.bodyB);
      if (joint.bodyA.isDynamic || joint.bodyB.isDynamic) this.joints.push(joint);
    }
    this.pairs.needsReview = true;
    this.proxies.track();
  }

  /** @param stepsLeft The kinematic bodies reach their targets in this many steps. */
  aimKinematicBodies(stepsLeft: i32, timeStep: f32): void {
    for (let i = 0; i < this.kinematicBodies.length; i++) {
      const body = this.kinematicBodies[i];
      body.wasMoving = lengthSquared(body.state.velocity.linear) + lengthSquared(body.state.velocity.angular) > 0;
      body.stop();
      body.before = body.state.pose;
      if (body.hasTarget && !body.isAtTarget) body.headFor(body.target, <f32>body.stepsToTarget(stepsLeft) * timeStep);
    }
  }

  /** Finds the contacts and the islands. */
  begin(settings: StepSettings): void {
    const proxies = this.proxies;
    proxies.followTuned(settings);
    this.pairs.prune(true);
    const known = this.pairs.pairs.length;
    proxies.findPairs(this.pairs.pairs);
    if (this.pairs.pairs.length > known) this.pairs.sort();
    this.pairs.update(settings);
    for (let i = 0; i < this.joints.length; i++) {
      const joint = this.joints[i];
      if (joint.isDriven || joint.bodyA.isMoving || joint.bodyB.isMoving) joint.wakeBodies();
      else if (joint.bodyA.hasJumped || joint.bodyB.hasJumped) joint.disturbAfterJump();
    }
    this.islands.build(this.dynamicBodies, this.pairs.pairs, this.joints, settings);
  }

  /** Solves every group but the first, which the caller has solved along with the tuned bodies. */
  solveFreeGroups(forces: Forces, settings: StepSettings): void {
    const solver = this.groups;
    for (let i = 1; i < this.islands.groupCount; i++) {
      const group = this.islands.group(i);
      solver.begin(group, group.iterations, forces, settings);
      for (let substep = 0; substep < group.iterations; substep++) {
        solver.push();
        solver.solve();
        solver.relax();
      }
      solver.finish(settings.timeStep);
    }
  }

  /** Returns whether a joint has broken. */
  finish(settings: StepSettings, stepsLeft: i32, round: i32): bool {
    let isQuiet = !this.hasBulletBodies && this.islands.groupCount == 1;
    if (this.reportsContacts) this.pairs.reportContacts(settings);
    for (let i = 0; i < this.kinematicBodies.length; i++) {
      const body = this.kinematicBodies[i];
      if (!body.hasTarget) continue;
      const steps = body.stepsToTarget(stepsLeft);
      body.hasTarget = body.isMoving && steps > 1;
      if (body.hasTarget) body.state.pose = body.state.pose.towards(body.target, 1 / <f32>steps);
      else body.state.pose = body.target;
      if (!body.isMoving) continue;
      body.lastRound = round;
      isQuiet = false;
    }
    for (let i = 0; i < this.dynamicBodies.length; i++)
      if (!this.dynamicBodies[i].isAsleep) this.dynamicBodies[i].lastRound = round;
    sweepFastBodies(this.proxies, this.pairs.exemptions, settings);
    this.proxies.followMoves(settings);
    this.isQuiet = isQuiet;
    for (let i = 0; i < this.joints.length; i++) if (this.joints[i].isBroken) return true;
    return false;
  }
}
