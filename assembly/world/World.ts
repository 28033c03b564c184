import { Memory } from "../base/memory";
import { Body } from "../body/Body";
import { BodyDef } from "../body/BodyDef";
import { Collider, ColliderDef } from "../body/Collider";
import { Forces } from "../body/Forces";
import { StepSettings } from "../body/StepSettings";
import { Transform } from "../math/Transform";
import { Archive } from "../protocol/Archive";
import { SpringJoint, SpringJointDef } from "../solvers/bullet/SpringJoint";
import { Joint, JointDef } from "../solvers/softstep/Joint";
import { Coupling } from "./coupling";
import { Registry } from "./Registry";

/**
 * One simulation: rigid bodies and cloths that take their steps together. Objects may be added, changed and removed
 * between any two steps. The client removes a body's colliders and joints before the body.
 */
@unmanaged
export class World extends Registry {
  settings: StepSettings;
  /** The time (s), on the client's clock, at which the dynamic bodies have their present poses. */
  time: f64;
  /** The timestamp for `Body.movedStamp`. It counts the batches of commands that have held a step. */
  stamp: i32;
  forces: Forces;
  /** The two rigid solvers. */
  coupling: Coupling;
  /** Whether the present batch of commands has held a step, and so has raised `stamp`. */
  private hasStepped: bool;

  static create(): World {
    const world = Memory.allocate<World>();
    world.createLists();
    world.settings = Memory.allocate<StepSettings>();
    world.forces = Forces.create();
    world.coupling = Coupling.create(world, world.settings);
    return world;
  }

  release(): void {
    this.coupling.release();
    this.releaseLists();
    this.forces.release();
    Memory.release(this.settings);
    Memory.release(this);
  }

  configure(settings: StepSettings): void {
    if (settings.timeStep != this.settings.timeStep) this.coupling.noteTimeStep();
    if (i32x4.ne(settings.gravity, this.settings.gravity).any()) this.wakeAll();
    Memory.copy(this.settings, settings);
  }

  wakeAll(): void {
    for (let id = 0; id < this.bodies.length; id++) if (this.bodies[id]) this.body(id).wake(0);
  }

  /** Changes a body, or creates it at the origin if it is new. */
  defineBody(id: i32, def: BodyDef): void {
    const isNew = !this.bodies.find(id);
    if (isNew) this.bodies.put(id, Body.create(id));
    this.coupling.defineBody(this.body(id), def, isNew);
  }

  /** Creates or changes a collider. A changed one keeps its contact pairs, unless its filter has changed. */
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
      this.coupling.noteColliders(body);
    }
    this.coupling.defineCollider(collider, def, this.geometries.find(def.geometry));
    // This also keeps it from inheriting the contacts of an earlier collider with its id.
    body.hasJumped = true;
    this.coupling.noteJump(body);
  }

  /** Creates or changes a joint. A changed one keeps its bodies and its warm start. */
  defineJoint(id: i32, def: JointDef): void {
    let joint = this.joints.find(id);
    if (!joint) {
      joint = Joint.create(
        def.bodyA < 0 ? this.ground : this.body(def.bodyA),
        def.bodyB < 0 ? this.ground : this.body(def.bodyB),
      );
      this.joints.put(id, joint);
      this.coupling.invalidate();
    }
    joint.define(def);
  }

  addSpringJoint(id: i32, def: SpringJointDef): void {
    this.springJoints.put(id, SpringJoint.create(this.body(def.bodyA), this.body(def.bodyB), def));
    this.coupling.noteSpringJoints();
  }

  removeBody(id: i32): void {
    this.coupling.noteBody(this.body(id).def);
    this.removed.push(changetype<usize>(this.body(id)));
    this.bodies[id] = null;
  }

  removeCollider(id: i32): void {
    const collider = changetype<Collider>(this.colliders[id]);
    collider.isRemoved = true;
    this.coupling.noteColliders(collider.body);
    this.removed.push(changetype<usize>(collider));
    this.colliders[id] = null;
  }

  removeJoint(id: i32): void {
    changetype<Joint>(this.joints[id]).wakeBodies();
    Memory.release(this.joints[id]);
    this.joints[id] = null;
    this.coupling.invalidate();
  }

  removeSpringJoint(id: i32): void {
    Memory.release(this.springJoints[id]);
    this.springJoints[id] = null;
    this.coupling.noteSpringJoints();
  }

  /** Puts a body's mass frame at a pose, at rest. The bodies that are attached to it go along, and stop too. */
  place(body: Body, pose: Transform): void {
    if (this.joints.length) this.coupling.teleportAttached(body, pose * body.state.pose.inverse(), true);
    body.placeAt(pose);
    body.stop();
    this.coupling.noteJump(body);
  }

  /** Moves a body and those that are attached to it, with their velocities, so that they feel nothing. */
  teleport(body: Body, motion: Transform): void {
    if (this.joints.length) this.coupling.teleportAttached(body, motion, false);
    body.teleport(motion);
    this.coupling.noteJump(body);
  }

  /**
   * Opens a step. Until `step`, the client may only move anchors (`Body.moveTo`) and the targets of cloths.
   *
   * @param stepsLeft The kinematic bodies that have a target reach it in this many steps.
   */
  beginStep(stepsLeft: i32): void {
    this.stamp += i32(!this.hasStepped);
    this.hasStepped = true;
    this.coupling.beginStep(stepsLeft);
  }

  /** Takes the step that `beginStep` has opened. */
  step(): void {
    const settings = this.settings;
    this.forces.update(this.time);
    // Now, and only now, kinematic and dynamic bodies are at the same moment. Cloth follows them and moves none.
    for (let id = 0; id < this.cloths.length; id++) {
      if (this.cloths[id]) this.cloth(id).step(settings.timeStep, settings.gravity, this.forces.air, this.liveBodies);
    }
    this.coupling.step(this.forces, this.stamp);
  }

  /** Ends a batch of commands. Call it before the results are written, since it may add reports. */
  endBatch(): void {
    this.coupling.flushRemoved();
    this.hasStepped = false;
  }

  /** Saves or loads the state. To load, the world must have just been given the definitions that it was saved with. */
  serialize(archive: Archive): void {
    this.coupling.beginSerialize(archive);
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
    this.coupling.serializeSolvers(archive);
    for (let id = 0; id < this.cloths.length; id++) if (this.cloths[id]) this.cloth(id).serialize(archive);
    this.coupling.endSerialize(archive);
  }
}
