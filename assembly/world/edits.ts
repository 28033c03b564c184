// @cold-all
// The changes that a client may make to a world between any two steps. It removes a body's colliders and joints before
// the body. Each edit tells the coupling what has changed, and the solvers rebuild their lists before they next run.
import { Memory } from "../base/memory";
import { BodySim } from "../body/BodySim";
import { BodyDef } from "../body/BodyDef";
import { Collider, ColliderDef } from "../body/Collider";
import { StepSettings } from "../body/StepSettings";
import { Transform } from "../math/Transform";
import { SpringJointDef } from "../protocol/SpringJointDef";
import { SpringJoint } from "../solvers/bullet/SpringJoint";
import { JointSim, JointDef } from "../solvers/softstep/JointSim";
import { WorldSim } from "./WorldSim";

/** Changes the settings of a world. A change of gravity wakes every body. */
export function configureWorld(world: WorldSim, settings: StepSettings): void {
  if (settings.timeStep != world.settings.timeStep) world.coupling.noteTimeStep();
  if (i32x4.ne(settings.gravity, world.settings.gravity).any()) wakeAll(world);
  Memory.copy(world.settings, settings);
}

export function wakeAll(world: WorldSim): void {
  for (let id = 0; id < world.bodies.length; id++) if (world.bodies[id]) world.body(id).wake(0);
}

/** Changes a body, or creates it at the origin if it is new. */
export function defineBody(world: WorldSim, id: i32, def: BodyDef): void {
  const isNew = !world.bodies.find(id);
  if (isNew) world.bodies.put(id, BodySim.create(id));
  world.coupling.defineBody(world.body(id), def, isNew);
}

/** Creates or changes a collider. A changed one keeps its contact pairs, unless its filter has changed. */
export function defineCollider(world: WorldSim, id: i32, def: ColliderDef): void {
  const body = world.body(def.body);
  let collider = world.colliders.find(id);
  if (
    collider &&
    (collider.def.groups != def.groups || collider.def.mask != def.mask || collider.def.isTrigger != def.isTrigger)
  ) {
    removeCollider(world, id);
    collider = null;
  }
  if (!collider) {
    collider = Collider.create(id, body);
    world.colliders.put(id, collider);
    world.coupling.noteColliders(body);
  }
  world.coupling.defineCollider(collider, def, world.geometries.find(def.geometry));
  // The jump also keeps the collider from inheriting the contacts of an earlier collider with its id.
  body.hasJumped = true;
  world.coupling.noteJump(body);
}

/** Creates or changes a joint. A changed one keeps its bodies and its warm start. */
export function defineJoint(world: WorldSim, id: i32, def: JointDef): void {
  let joint = world.joints.find(id);
  if (!joint) {
    joint = JointSim.create(
      def.bodyA < 0 ? world.ground : world.body(def.bodyA),
      def.bodyB < 0 ? world.ground : world.body(def.bodyB),
    );
    world.joints.put(id, joint);
    world.coupling.invalidate();
  }
  joint.define(def);
}

export function addSpringJoint(world: WorldSim, id: i32, def: SpringJointDef): void {
  world.springJoints.put(id, SpringJoint.create(world.body(def.bodyA), world.body(def.bodyB), def));
  world.coupling.noteSpringJoints();
}

export function removeBody(world: WorldSim, id: i32): void {
  world.coupling.noteBody(world.body(id).def);
  world.removed.push(changetype<usize>(world.body(id)));
  world.bodies[id] = null;
}

export function removeCollider(world: WorldSim, id: i32): void {
  const collider = changetype<Collider>(world.colliders[id]);
  collider.isRemoved = true;
  world.coupling.noteColliders(collider.body);
  world.removed.push(changetype<usize>(collider));
  world.colliders[id] = null;
}

export function removeJoint(world: WorldSim, id: i32): void {
  changetype<JointSim>(world.joints[id]).wakeBodies();
  Memory.release(world.joints[id]);
  world.joints[id] = null;
  world.coupling.invalidate();
}

export function removeSpringJoint(world: WorldSim, id: i32): void {
  Memory.release(world.springJoints[id]);
  world.springJoints[id] = null;
  world.coupling.noteSpringJoints();
}

/** Puts a body's mass frame at a pose, at rest. The bodies that are attached to it go along, and stop too. */
export function placeBody(world: WorldSim, body: BodySim, pose: Transform): void {
  if (world.joints.length) world.coupling.teleportAttached(body, pose * body.state.pose.inverse(), true);
  body.placeAt(pose);
  body.stop();
  world.coupling.noteJump(body);
}

/** Moves a body and those that are attached to it, with their velocities, so that they feel nothing. */
export function teleportBody(world: WorldSim, body: BodySim, motion: Transform): void {
  if (world.joints.length) world.coupling.teleportAttached(body, motion, false);
  body.teleport(motion);
  world.coupling.noteJump(body);
}
