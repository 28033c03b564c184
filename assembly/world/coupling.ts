// Where the two rigid solvers meet. Neither knows of the other.
//
// The Bullet solver moves the Bullet bodies, and sees only their spring joints and the contacts among them. The
// soft-step solver moves all other bodies, and has every other contact and joint. To it a Bullet body is "foreign":
// its constraints change that body's velocity, but it never integrates the body. The rules between the two are:
//
//   shared island   Whatever contacts and joints connect to a dynamic Bullet body takes one substep, and its passes
//                   alternate with the Bullet solver's.
//   filter          A Bullet collider's mask names groups of its own rig, so towards other bodies it ignores groups.
//   planes          A plane lets a Bullet body through if the anchor that the body hangs from is behind the plane.
//   attachment      A dynamic body that hangs by joints from a Bullet body is teleported with it. Otherwise the joints
//                   would fling it after a rig that seeks or teleports.
import { List, newList } from "../base/Buffer";
import { Memory } from "../base/memory";
import { Batcher } from "../body/Batcher";
import { BodySim, FOREIGN_NODE, NO_NODE } from "../body/BodySim";
import { BodyDef } from "../body/BodyDef";
import { BodySet } from "../body/BodySet";
import { Collider, ColliderDef } from "../body/Collider";
import { Forces } from "../body/Forces";
import { StepSettings } from "../body/StepSettings";
import { Geometry } from "../geometry/Geometry";
import { Transform } from "../math/Transform";
import { Archive } from "../protocol/Archive";
import { DriveDef, WORLD_ANCHOR } from "../protocol/DriveDef";
import { BulletSolver } from "../solvers/bullet/BulletSolver";
import { defineBulletCollider } from "../solvers/bullet/collision/defineBulletCollider";
import { BroadPhase } from "../solvers/softstep/collision/BroadPhase";
import { PairCache } from "../solvers/softstep/collision/PairCache";
import { SoftStepSolver } from "../solvers/softstep/SoftStepSolver";
import { Registry } from "./Registry";

/** Divides a world's bodies between the two rigid solvers, tells each of its changes, and steps the two as one. */
@unmanaged
export class Coupling {
  private registry: Registry;
  private settings: StepSettings;
  private batcher: Batcher;
  private bullet: BulletSolver;
  private softStep: SoftStepSolver;
  private bulletSet: BodySet;
  private softStepSet: BodySet;
  /** The dynamic bodies of the soft-step solver that have an `attachedTo`. */
  private attached: List<BodySim>;
  /** Whether the two sets, `attached` and the soft-step solver's lists must be rebuilt. */
  private isStale: bool;
  /** Whether the Bullet solver's lists and the anchors must be rebuilt. */
  private isBulletStale: bool;

  static create(registry: Registry, settings: StepSettings): Coupling {
    const coupling = Memory.allocate<Coupling>();
    const batcher = Batcher.create();
    coupling.registry = registry;
    coupling.settings = settings;
    coupling.batcher = batcher;
    coupling.bulletSet = BodySet.create();
    coupling.softStepSet = BodySet.create();
    coupling.attached = newList<BodySim>();
    coupling.bullet = BulletSolver.create(batcher, registry.ground);
    coupling.softStep = SoftStepSolver.create(
      coupling.softStepSet,
      coupling.bulletSet,
      registry.colliders,
      batcher,
      registry.ground,
    );
    return coupling;
  }

  release(): void {
    this.flushRemoved();
    this.softStep.release();
    this.bullet.release();
    this.batcher.release();
    this.bulletSet.release();
    this.softStepSet.release();
    this.attached.release();
    Memory.release(this);
  }

  /** Gives a body its definition, and its node in the graph of islands. */
  defineBody(body: BodySim, def: BodyDef, isNew: bool): void {
    const changesMotion = def.motion != body.def.motion;
    if (isNew || changesMotion) this.noteBody(def);
    // The colliders leave their layer, even those that are removed before the broad phase next sorts them.
    if (changesMotion && !isNew) this.noteColliders(body);
    if (def.reporting.asksAny) this.invalidate();
    body.define(def);
    if (def.isBulletBody && changesMotion) body.stop();
    body.node = !body.isDynamic ? NO_NODE : def.isBulletBody ? FOREIGN_NODE : body.id + 1;
    if (body.hasJumped) this.noteJump(body);
  }

  /** Gives a collider its definition, with the margins of its body's solver. */
  defineCollider(collider: Collider, def: ColliderDef, geometry: Geometry | null): void {
    if (collider.body.def.isBulletBody) defineBulletCollider(collider, def, geometry, this.settings.profile);
    else collider.define(def, geometry);
  }

  /** Notes that a joint was added or removed, or that a body asks for contact reports. */
  invalidate(): void {
    this.isStale = true;
  }

  /** Notes that a body with this definition was added or removed, or has changed its `motion`. */
  noteBody(def: BodyDef): void {
    this.isStale = true;
    if (def.isBulletBody) this.isBulletStale = true;
  }

  /** Notes that a collider of this body was added or removed. */
  noteColliders(body: BodySim): void {
    this.noteBody(body.def);
    if (!body.def.isBulletBody) this.softStep.broadPhase.invalidate(body.def.motion);
  }

  /** Notes that a spring joint was added or removed. */
  noteSpringJoints(): void {
    this.isStale = this.isBulletStale = true;
  }

  /** Notes that the time step has changed, and with it the damping factors of Bullet bodies. */
  noteTimeStep(): void {
    this.isBulletStale = true;
  }

  /** Notes that this body's `hasJumped` was set. */
  noteJump(body: BodySim): void {
    if (!body.def.isBulletBody) this.softStep.noteJump();
  }

  /** Notes that this body has been given a `force` for the next step. */
  noteForce(body: BodySim): void {
    if (body.def.isBulletBody) this.noteForces();
  }

  /** Notes that any body may have been given a `force` for the next step. */
  noteForces(): void {
    this.bullet.hasForces = true;
  }

  /** Whether the last step has set the Bullet bodies' `externalLoad`. */
  get hasLoads(): bool {
    return this.bullet.hasLoads;
  }

  /** Notes a command that may set a body moving, so that the next step is not skipped. */
  noteCommand(): void {
    this.softStep.noteCommand();
  }

  /** Ends the contacts of the bodies and colliders that have been removed, and frees those. */
  flushRemoved(): void {
    if (!this.registry.removed.length) return;
    this.softStep.pairs.prune(false);
    this.registry.freeRemoved();
  }

  /**
   * Takes in the changes since the last call, for a query or a step. When it is called makes no difference to the
   * future.
   */
  flush(): void {
    this.flushRemoved();
    if (this.isStale) {
      this.divide();
      this.findAttached();
      this.softStep.rebuild(this.registry.joints);
    }
    this.isStale = false;
    this.softStep.flushJumps(this.settings.meter);
  }

  /** Teleports the bodies that are attached to `body`, and stops them if asked. */
  teleportAttached(body: BodySim, motion: Transform, stops: bool): void {
    if (this.isStale) this.flush();
    for (let i = 0; i < this.attached.length; i++) {
      const attached = this.attached[i];
      if (attached.attachedTo != body) continue;
      attached.teleport(motion);
      if (stops) attached.stop();
      attached.wake(0);
      this.softStep.noteJump();
    }
  }

  /**
   * Stops the anchors, and gives the other kinematic bodies the velocities that reach their targets in `stepsLeft`
   * steps.
   */
  beginStep(stepsLeft: i32): void {
    this.flush();
    if (this.isBulletStale) this.rebuildBullet();
    this.isBulletStale = false;
    this.bullet.stopKinematicBodies();
    this.softStep.setKinematicVelocities(stepsLeft, this.settings.timeStep);
  }

  /** Gives a Bullet body a drive for the open step. */
  drive(body: BodySim, def: DriveDef): void {
    const anchor = def.anchor == WORLD_ANCHOR ? this.registry.ground : this.registry.body(def.anchor);
    this.bullet.drives.add(body, anchor, def, this.settings.timeStep);
  }

  /** Steps every rigid body, and sets the `movedStamp` of those that move. */
  step(forces: Forces, stamp: i32): void {
    const settings = this.settings;
    const bullet = this.bullet;
    const softStep = this.softStep;
    const hasSoftStep = !(softStep.isEmpty || softStep.isIdle);

    if (hasSoftStep) softStep.begin(settings);
    bullet.begin(forces, settings);
    if (hasSoftStep && !softStep.islands.foreignBatch.isEmpty) {
      this.solveTogether(forces);
    } else {
      for (let pass = 0; pass < settings.passes; pass++) bullet.solve();
      bullet.finish(settings.timeStep);
    }
    if (hasSoftStep) {
      softStep.solveOwnBatches(forces, settings);
      const hasBrokenJoint = softStep.finish(settings, stamp);
      if (hasBrokenJoint) this.isStale = true;
    }
    bullet.endStep(stamp);
    softStep.endStep(stamp);
  }

  /** The broad phase for a query. It finds the colliders of both solvers, whose frames are up to date. */
  prepareQuery(): BroadPhase {
    this.flush();
    this.softStep.broadPhase.updateForeignFrames();
    return this.softStep.broadPhase;
  }

  /** Reports the contacts of both solvers as the hits of the query with this tag. */
  listContacts(tag: i32): void {
    this.flush();
    this.softStep.pairs.listContacts(tag, this.settings.meter);
    this.bullet.contacts.listContacts(tag, this.registry.colliders);
  }

  /** The soft-step solver's contact pairs, which are all that the client is told of. */
  get pairs(): PairCache {
    return this.softStep.pairs;
  }

  /** Finds those pairs ahead of the first step, for a world whose bodies have just been given their state. */
  findPairs(): void {
    this.flush();
    this.softStep.broadPhase.updateForeignBounds(this.settings);
    this.softStep.broadPhase.findPairs(this.pairs.pairs);
  }

  /** Saves or loads the first word of a world's state. */
  beginSerialize(archive: Archive): void {
    this.flush();
    if (archive.isLoading) this.rebuildBullet();
    this.isBulletStale = archive.flag(this.isBulletStale);
  }

  /** Saves or loads what the two solvers keep between steps. */
  serializeSolvers(archive: Archive): void {
    this.softStep.pairs.serialize(archive, this.registry.colliders);
    this.bullet.serialize(archive, this.bulletSet.bodies, this.registry.colliders);
  }

  /** Saves or loads the last words of a world's state. They only serve drawing. */
  endSerialize(archive: Archive): void {
    const bodies = this.softStepSet.bodies;
    for (let i = 0; i < bodies.length; i++) archive.pose(bodies[i].previousPose);
    if (!archive.isLoading) return;
    this.softStep.restart();
    this.isStale = true;
  }

  /**
   * Solves the Bullet bodies and the shared island together. The island takes one substep, with as many passes as the
   * Bullet solver takes, or one for each substep that it had asked for if that is more.
   */
  private solveTogether(forces: Forces): void {
    const settings = this.settings;
    const batch = this.softStep.islands.foreignBatch;
    const island = this.softStep.islandSolver;
    island.begin(batch, 1, forces, settings);
    island.integrateVelocities();
    island.warmStart();
    for (let pass = 0; pass < max(settings.passes, batch.substeps); pass++) {
      if (pass < settings.passes) this.bullet.solve();
      island.solve();
    }
    this.bullet.finish(settings.timeStep);
    island.integratePositions();
    island.relax();
    island.finish(settings.timeStep);
    // The relaxing pass came after the Bullet solver's own check for divergence.
    island.clearDivergedWarmStarts();
  }

  /** Sorts the bodies and colliders into the two sets. */
  private divide(): void {
    const registry = this.registry;
    this.bulletSet.clear();
    this.softStepSet.clear();
    for (let id = 0; id < registry.bodies.length; id++) {
      const body = registry.bodies[id];
      if (!body) continue;
      this.setOf(body).bodies.push(body);
      body.attachedTo = body.def.isBulletBody ? body : null;
    }
    for (let id = 0; id < registry.colliders.length; id++) {
      const collider = registry.colliders[id];
      if (!collider) continue;
      this.setOf(collider.body).colliders.push(collider);
      collider.ignoresGroups = collider.body.def.isBulletBody;
    }
  }

  @inline private setOf(body: BodySim): BodySet {
    return body.def.isBulletBody ? this.bulletSet : this.softStepSet;
  }

  /** Spreads `attachedTo` from the Bullet bodies along the unbroken joints, until it reaches no further body. */
  private findAttached(): void {
    const joints = this.registry.joints;
    this.attached.clear();
    for (let found = -1; found < this.attached.length;) {
      found = this.attached.length;
      for (let id = 0; id < joints.length; id++) {
        const joint = joints[id];
        if (!joint || joint.isBroken) continue;
        this.attach(joint.bodyA, joint.bodyB.attachedTo);
        this.attach(joint.bodyB, joint.bodyA.attachedTo);
      }
    }
  }

  private attach(body: BodySim, to: BodySim | null): void {
    if (!to || body.attachedTo || !body.isDynamic) return;
    body.attachedTo = to;
    this.attached.push(body);
  }

  private rebuildBullet(): void {
    this.findJointRoots();
    this.bullet.rebuild(this.bulletSet, this.registry.springJoints, this.settings.timeStep);
  }

  /**
   * Sets each Bullet body's `anchor`, by a union-find over the spring joints whose roots are kinematic where possible.
   */
  private findJointRoots(): void {
    const bodies = this.bulletSet.bodies;
    const joints = this.registry.springJoints;
    for (let i = 0; i < bodies.length; i++) bodies[i].anchor = bodies[i];
    for (let id = 0; id < joints.length; id++) {
      const joint = joints[id];
      if (!joint) continue;
      const a = rootOf(joint.bodyA);
      const b = rootOf(joint.bodyB);
      if (b.isDynamic) b.anchor = a;
      else if (a.isDynamic) a.anchor = b;
    }
    for (let i = 0; i < bodies.length; i++) bodies[i].anchor = rootOf(bodies[i]);
  }
}

/** The root of a Bullet body in the union-find of anchors, with path halving. */
function rootOf(body: BodySim): BodySim {
  for (; body.anchor! != body; body = body.anchor!) body.anchor = body.anchor!.anchor;
  return body;
}
