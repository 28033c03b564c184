import { type BulletParts, bulletBodyOf, bulletColliderOf, springJointOf } from "../../solver/bulletBodies.js";
import type { BulletBodyDef, BulletColliderDef } from "../../solver/bulletDefs.js";
import type { World } from "../../solver/World.js";
import { ZERO } from "../../support/algebra.js";
import type { Transform } from "../../support/tuples.js";
import {
  BodyDef,
  BodyRow,
  ColliderDef,
  Command,
  CommandKind,
  Doubles,
  JointRow,
  SpringJointDef,
  Transform as TransformRecord,
} from "../../wasm/records.generated.js";
import { Workspace } from "../../wasm/Workspace.js";
import type { RigTable } from "./RigTable.js";

/** The kernel replaces these by what each row says. */
const ANY_BODY: BulletBodyDef = { mass: 0, inertia: ZERO, linearDamping: 0, angularDamping: 0 };
const ANY_COLLIDER: BulletColliderDef = {
  shape: { kind: "sphere", radius: 1 },
  friction: 0,
  restitution: 0,
  groups: 0,
  mask: 0,
};

/**
 * Adds a rig's bodies, colliders and joints to a world. The bodies' ids are in the order of their rows. The kernel
 * queues the commands, and the world works out the same definitions if it is ever asked for them.
 */
export function populate(world: World, table: RigTable, space: Workspace): BulletParts {
  const { channel } = world;
  const firstTag = channel.takeTags(table.bodyCount + table.colliderCount);
  const tagOf = (index: number): number => (firstTag + index) | 0;
  const bodies = world.bodies.addQueued(table.bodyCount, () =>
    table.bodies.map(({ body }, i) => bulletBodyOf(body, tagOf(i))),
  );
  const colliders = world.colliders.addQueued(table.colliderCount, () =>
    table.bodies
      .flatMap(({ collider }, i) => (collider ? [{ collider, body: bodies[i] }] : []))
      .map(({ collider, body }, i) => bulletColliderOf(body, collider, tagOf(bodies.length + i))),
  );
  const joints = world.springJoints.addQueued(table.jointCount, () =>
    table.joints.map(({ a, b, joint }) => springJointOf(bodies[a], bodies[b], joint)),
  );

  // Each body is placed next, which takes a second command.
  channel.queue.reserve(
    bodies.length * (Command.bytes + BodyDef.bytes + Command.bytes + TransformRecord.bytes) +
      colliders.length * (Command.bytes + ColliderDef.bytes) +
      joints.length * (Command.bytes + SpringJointDef.bytes),
  );
  const bodyIds = space.lend(new Int32Array(bodies));
  space.exports.queueRigBodies(
    channel.queue.pointer,
    world.id,
    space.lendRows(BodyRow, table.bodyRows),
    bodyIds,
    space.lend(new Int32Array(colliders)),
    space.lendRecords(BodyDef, [bulletBodyOf(ANY_BODY, 0)]),
    space.lendRecords(ColliderDef, [bulletColliderOf(0, ANY_COLLIDER, 0)]),
    firstTag,
  );
  space.exports.queueRigJoints(
    channel.queue.pointer,
    world.id,
    space.lendRows(JointRow, table.jointRows),
    space.lend(table.jointOrder),
    space.lend(new Int32Array(joints)),
    bodyIds,
    table.usesFrameOffset,
  );
  world.noteQueued(CommandKind.DefineBody);
  return { bodies, colliders, joints };
}

/** Puts a rig's bodies at their rest poses, for a model whose root has this pose in the world. */
export function placeAtRest(world: World, table: RigTable, bodies: readonly number[], root: Transform): void {
  const { kernel, queue } = world.channel;
  Workspace.use(kernel, (space) =>
    space.exports.queueRestPoses(
      queue.pointer,
      world.id,
      space.lendRows(BodyRow, table.bodyRows),
      space.lend(new Int32Array(bodies)),
      space.lendRows(Doubles, Float64Array.of(...root.position, 0, ...root.rotation)),
    ),
  );
  world.noteQueued(CommandKind.PlaceBody);
}
