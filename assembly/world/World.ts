import { Body } from "../body/Body";
import { BodyDef } from "../body/BodyDef";
import { StepSettings } from "../body/StepSettings";
import { Cloth } from "../solvers/cloth/Cloth";
import { Collider, ColliderDef } from "../body/Collider";
import { Archive } from "../protocol/Archive";
import { List, newList } from "../base/Buffer";
import { Memory } from "../base/memory";
import { SoftStepSolver } from "../solvers/softstep/SoftStepSolver";
import { Batcher } from "../body/Batcher";
import { Forces } from "../body/Forces";
import { Joint, JointDef } from "../solvers/softstep/Joint";
import { Transform } from "../math/Transform";
import { Geometry } from "../geometry/Geometry";
import { SpringJoint, SpringJointDef } from "../solvers/bullet/SpringJoint";
import { BulletSolver } from "../solvers/bullet/BulletSolver";
import { findAnchors } from "./anchors";
import { Followers } from "./Followers";

/**
 * Bodies, colliders, joints and cloths, which may come, change and go between any two steps. The client chooses their
 * ids, which index the lists here. It removes a body's colliders and joints before the body.
 */
@unmanaged
export class World {
  settings: StepSettings;
  /** The time, on the client's clock, at which the dynamic bodies have their present poses. */
  time: f64;
  /** Counts the batches of commands that have held a step. */
  round: i32;
  isRoundOpen: bool;
  bodies: List<Body | null>;
  colliders: List<Collider | null>;
  geometries: List<Geometry | null>;
  cloths: List<Cloth | null>;
  forces: Forces;
  tuned: BulletSolver;
  actors: SoftStepSolver;
  private joints: List<Joint | null>;
  private springJoints: List<SpringJoint | null>;
  /** Bodies and colliders that have been removed, and that pairs may still point to. */
  private remains: List<usize>;
  /** What a joint to the world holds on to. It also fills the unused lanes of constraints. */
  private ground: Body;
  private batcher: Batcher;
  private followers: Followers;

  /** Something came, went or changed kind, so a solver's lists are out of date. */
  private isStale: bool;
  private isBulletStale: bool;
  /** A body that is not tuned has jumped: since the last step, and since its proxies last followed it. */
  private hasJumps: bool;
  private hasUnfollowedJumps: bool;
  private stepsLeft: i32;

  static create(): World {
    const world = Memory.allocate<World>();
    world.settings = Memory.allocate<StepSettings>();
    world.bodies = newList<Body | null>();
    world.colliders = newList<Collider | null>();
    world.geometries = newList<Geometry | null>();
    world.cloths = newList<Cloth | null>();
    world.joints = newList<Joint | null>();
    world.springJoints = newList<SpringJoint | null>();
    world.remains = newList<usize>();
    world.forces = Forces.create();
    world.ground = Body.create();
    world.batcher = Batcher.create();
    world.followers = Followers.create();
    world.tuned = BulletSolver.create(world.batcher, world.ground);
    world.actors = SoftStepSolver.create(world.colliders, world.batcher, world.ground);
    return world;
  }

  release(): void {
    this.clearRemains();
    this.actors.release();
    this.tuned.release();
    for (let id = 0; id < this.cloths.length; id++) if (this.cloths[id]) this.cloth(id).release();
    for (let id = 0; id < this.geometries.length; id++) this.setGeometry(id, null);
    this.cloths.release();
    this.geometries.release();
    releaseAll(this.bodies);
    releaseAll(this.colliders);
    releaseAll(this.joints);
    releaseAll(this.springJoints);
    this.remains.release();
    this.forces.release();
    this.batcher.release();
    this.followers.release();
    Memory.release(this.ground);
    Memory.release(this.settings);
    Memory.release(this);
  }

  @inline body(id: i32): Body {
    return changetype<Body>(this.bodies[id]);
  }

  @inline cloth(id: i32): Cloth {
    return changetype<Cloth>(this.cloths[id]);
  }

  /** The bodies, for a reader that uses only ids that it knows to be taken. */
  @inline get liveBodies(): List<Body> {
    return changetype<List<Body>>(this.bodies);
  }

  configure(settings: StepSettings): void {
    if (settings.timeStep != this.settings.timeStep) this.isBulletStale = true;
    if (i32x4.ne(settings.gravity, this.settings.gravity).any()) this.wakeAll();
    Memory.copy(this.settings, settings);
  }

  wakeAll(): void {
    for (let id = 0; id < this.bodies.length; id++) if (this.bodies[id]) this.body(id).wake(0);
  }

  /** Creates the body, at the origin, if it is new. */
  defineBody(id: i32, def: BodyDef): void {
    const isNew = !this.bodies.find(id);
    if (isNew) this.bodies.put(id, Body.create(id));
    const body = this.body(id);
    if (isNew || def.motion != body.def.motion) this.noteChange(def.isBulletBody);
    if (def.reporting.asksAny) this.isStale = true;
    body.define(def);
    if (body.hasJumped) this.noteJump(body);
  }

  /** A collider that is defined again keeps its contacts, unless what it may meet has changed. */
  defineCollider(id: i32, def: ColliderDef): void {
    const body = this.body(def.body);
    let collider = this.colliders.find(id);
    if (
      collider &&
      (collider.def.groups != def.groups || collider.def.mask != def.mask || collider.def.isTrigger != def.isTrigger)
    ) {
      this.removeCollider(id);
      collider = null;
    }
    if (!collider) {
      collider = Collider.create(id, body);
      this.colliders.put(id, collider);
      this.noteColliders(body);
    }
    collider.define(def, this.geometries.find(def.geometry));
    // This also keeps it from inheriting the contacts of an earlier collider with its id.
    body.hasJumped = true;
    this.noteJump(body);
  }

  /** A joint that is defined again keeps its bodies, and the forces that it has built up. */
  defineJoint(id: i32, def: JointDef): void {
    let joint = this.joints.find(id);
    if (!joint) {
      joint = Joint.create(
        def.bodyA < 0 ? this.ground : this.body(def.bodyA),
        def.bodyB < 0 ? this.ground : this.body(def.bodyB),
      );
      this.joints.put(id, joint);
      this.isStale = true;
    }
    joint.define(def);
  }

  addSpringJoint(id: i32, def: SpringJointDef): void {
    this.springJoints.put(id, SpringJoint.create(this.body(def.bodyA), this.body(def.bodyB), def));
    this.noteChange(true);
  }

  /** Null removes it. Colliders that use the one that it replaces must be defined again, or removed. */
  setGeometry(id: i32, geometry: Geometry | null): void {
    const old = this.geometries.find(id);
    if (old) old.release();
    this.geometries.put(id, geometry);
  }

  removeBody(id: i32): void {
    this.noteChange(this.body(id).def.isBulletBody);
    this.remains.push(changetype<usize>(this.body(id)));
    this.bodies[id] = null;
  }

  removeCollider(id: i32): void {
    const collider = changetype<Collider>(this.colliders[id]);
    collider.isGone = true;
    this.noteColliders(collider.body);
    this.remains.push(changetype<usize>(collider));
    this.colliders[id] = null;
  }

  removeJoint(id: i32): void {
    changetype<Joint>(this.joints[id]).wakeBodies();
    Memory.release(this.joints[id]);
    this.joints[id] = null;
    this.isStale = true;
  }

  removeSpringJoint(id: i32): void {
    Memory.release(this.springJoints[id]);
    this.springJoints[id] = null;
    this.noteChange(true);
  }

  /** Puts a body somewhere, at rest, with its followers. */
  place(body: Body, pose: Transform): void {
    if (this.joints.length) this.carryFollowers(body, pose * body.state.pose.inverse(), true);
    body.placeAt(pose);
    body.stop();
    this.noteJump(body);
  }

  /** Moves a body and its followers so that they feel nothing. */
  carry(body: Body, motion: Transform): void {
    if (this.joints.length) this.carryFollowers(body, motion, false);
    body.carry(motion);
    this.noteJump(body);
  }

  noteJump(body: Body): void {
    if (!body.def.isBulletBody) this.hasJumps = this.hasUnfollowedJumps = true;
  }

  /** Ends the contacts of what has been removed, and frees it. */
  clearRemains(): void {
    if (!this.remains.length) return;
    this.actors.pairs.prune(false);
    for (let i = 0; i < this.remains.length; i++) heap.free(this.remains[i]);
    this.remains.clear();
  }

  /** Brings the proxies up to date, for a query or a step. When it is called makes no difference to the future. */
  settle(): void {
    this.clearRemains();
    if (this.isStale) this.actors.track(this.bodies, this.joints);
    if (this.isStale) this.followers.track(this.bodies, this.joints);
    if (this.hasUnfollowedJumps) this.actors.proxies.followJumps(this.settings.meter);
    this.isStale = this.hasUnfollowedJumps = false;
  }

  /**
   * Stops the kinematic bodies. The tuned ones that move in the coming step are given their poses after this.
   *
   * @param stepsLeft The others reach their targets in this many steps.
   */
  beginStep(stepsLeft: i32): void {
    if (this.isBulletStale) this.rebuildBullet();
    this.isBulletStale = false;
    this.settle();
    this.round += i32(!this.isRoundOpen);
    this.isRoundOpen = true;
    this.stepsLeft = stepsLeft;
    this.tuned.stopKinematicBodies();
    this.actors.aimKinematicBodies(stepsLeft, this.settings.timeStep);
  }

  step(): void {
    const settings = this.settings;
    const tuned = this.tuned;
    const actors = this.actors;
    const hasActors = !(actors.isEmpty || actors.isQuiet);
    this.forces.update(this.time);

    // Now, and only now, kinematic and dynamic bodies are at the same moment. Cloth follows them and pushes on none.
    for (let id = 0; id < this.cloths.length; id++) {
      if (this.cloths[id]) this.cloth(id).step(settings.timeStep, settings.gravity, this.forces.air, this.liveBodies);
    }

    if (hasActors) actors.begin(settings);
    tuned.begin(this.forces, settings);
    if (hasActors && !actors.islands.group(0).isEmpty) {
      this.solveWithGuests();
    } else {
      for (let pass = 0; pass < settings.iterations; pass++) tuned.solve();
      tuned.finish(settings.timeStep);
    }
    if (hasActors) {
      actors.solveFreeGroups(this.forces, settings);
      if (actors.finish(settings, this.stepsLeft, this.round)) this.isStale = true;
    }
    tuned.markBodies(this.round);
    if (this.hasJumps) this.forgetJumps();
  }

  /** To load, the world must have just been given the definitions that it had when it was saved. */
  serialize(archive: Archive): void {
    this.settle();
    if (archive.isLoading) this.rebuildBullet();
    this.isBulletStale = archive.flag(this.isBulletStale);
    this.time = archive.seconds(this.time);
    for (let id = 0; id < this.bodies.length; id++) if (this.bodies[id]) this.body(id).serialize(archive);
    for (let id = 0; id < this.colliders.length; id++) {
      const collider = this.colliders[id];
      if (collider) collider.serialize(archive);
    }
    for (let id = 0; id < this.joints.length; id++) {
      const joint = this.joints[id];
      if (joint) joint.serialize(archive);
    }
    this.actors.pairs.serialize(archive, this.colliders);
    this.tuned.serialize(archive, this.colliders);
    for (let id = 0; id < this.cloths.length; id++) if (this.cloths[id]) this.cloth(id).serialize(archive);
    // These only serve drawing between steps, and an archive may end without them.
    if (archive.flag(true)) {
      for (let id = 0; id < this.bodies.length; id++) {
        const body = this.bodies[id];
        if (body && !body.def.isBulletBody) archive.pose(body.before);
      }
    }
    if (archive.isLoading) {
      this.actors.proxies.restart();
      this.isStale = this.hasJumps = true;
    }
  }

  /** What touches a tuned body joins its passes, in one substep. */
  private solveWithGuests(): void {
    const settings = this.settings;
    const group = this.actors.islands.group(0);
    const guests = this.actors.groups;
    guests.begin(group, 1, this.forces, settings);
    guests.push();
    for (let pass = 0; pass < max(settings.iterations, group.iterations); pass++) {
      if (pass < settings.iterations) this.tuned.solve();
      guests.solve();
    }
    this.tuned.finish(settings.timeStep);
    guests.relax();
    guests.finish(settings.timeStep);
    guests.forgetRunawayForces();
  }

  private carryFollowers(leader: Body, motion: Transform, stops: bool): void {
    if (this.isStale) this.settle();
    for (let i = 0; i < this.followers.length; i++) {
      const body = this.followers[i];
      if (body.leader != leader) continue;
      body.carry(motion);
      if (stops) body.stop();
      body.wake(0);
      this.noteJump(body);
    }
  }

  private rebuildBullet(): void {
    findAnchors(this.bodies, this.springJoints);
    this.tuned.track(this.bodies, this.colliders, this.springJoints, this.settings.timeStep);
  }

  private forgetJumps(): void {
    this.hasJumps = false;
    for (let id = 0; id < this.bodies.length; id++) {
      const body = this.bodies[id];
      if (!body || !body.hasJumped) continue;
      body.hasJumped = false;
      body.lastRound = this.round;
    }
  }

  private noteChange(isBulletBody: bool): void {
    this.isStale = true;
    if (isBulletBody) this.isBulletStale = true;
  }

  private noteColliders(body: Body): void {
    this.noteChange(body.def.isBulletBody);
    if (!body.def.isBulletBody) this.actors.proxies.invalidate(body.def.motion);
  }
}

function releaseAll<T>(slots: List<T>): void {
  for (let i = 0; i < slots.length; i++) Memory.release(slots[i]);
  slots.release();
}
