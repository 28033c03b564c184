// @cold-all
// From a rig's rows to the commands that make it in a world.
import { List, Records } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { scratchRecord } from "../../base/scratch";
import { BodyDef } from "../../body/BodyDef";
import { ColliderDef } from "../../body/Collider";
import { Transform } from "../../math/Transform";
import { CommandKind } from "../../protocol/commands";
import { queueCommand } from "../../protocol/enqueue";
import { Packet } from "../../protocol/Packet";
import { SpringJointDef } from "../../protocol/SpringJointDef";
import { Doubles } from "./Doubles";
import { BodyRow, JointRow } from "./rows";

/**
 * Defines bodies, and then their colliders. Each takes the next tag.
 *
 * @param bodyModel One record, which has all that a row does not say. So has `colliderModel`.
 */
export function queueRigBodies(
  queue: Packet,
  world: i32,
  bodies: Records<BodyRow>,
  bodyIds: List<i32>,
  colliderIds: List<i32>,
  bodyModel: Records<BodyDef>,
  colliderModel: Records<ColliderDef>,
  tag: i32,
): void {
  for (let i = 0; i < bodies.length; i++) {
    const row = bodies[i];
    const address = queueCommand(queue, CommandKind.DefineBody, world, bodyIds[i], offsetof<BodyDef>());
    memory.copy(address, bodyModel.data, offsetof<BodyDef>());
    const def = changetype<BodyDef>(address);
    def.mass = f32(row.mass);
    def.inertia = row.inertia.narrow();
    def.linearSpeedLoss = f32(row.linearDamping);
    def.angularSpeedLoss = f32(row.angularDamping);
    def.tag = tag++;
  }
  for (let i = 0, count = 0; i < bodies.length; i++) {
    const row = bodies[i];
    if (row.shape < 0) continue;
    const id = colliderIds[count++];
    const address = queueCommand(queue, CommandKind.DefineCollider, world, id, offsetof<ColliderDef>());
    memory.copy(address, colliderModel.data, offsetof<ColliderDef>());
    const def = changetype<ColliderDef>(address);
    def.core = row.core.narrow();
    def.radius = f32(row.radius);
    def.shape = i32(row.shape);
    def.body = bodyIds[i];
    def.friction = f32(row.friction);
    def.restitution = f32(row.restitution);
    def.groups = i32(row.groups);
    def.mask = i32(row.mask);
    def.tag = tag++;
  }
}

/** @param order The joints' indices, in the order of `jointIds`. */
export function queueRigJoints(
  queue: Packet,
  world: i32,
  joints: Records<JointRow>,
  order: List<i32>,
  jointIds: List<i32>,
  bodyIds: List<i32>,
  usesFrameOffset: bool,
): void {
  for (let i = 0; i < order.length; i++) {
    const row = joints[order[i]];
    const address = queueCommand(queue, CommandKind.DefineSpringJoint, world, jointIds[i], offsetof<SpringJointDef>());
    for (let vector = 0; vector * sizeof<v128>() < offsetof<SpringJointDef>("bodyA"); vector++)
      store<v128>(address + vector * sizeof<v128>(), Memory.after(row.positionA, vector).narrow());
    const def = changetype<SpringJointDef>(address);
    def.bodyA = bodyIds[i32(row.a)];
    def.bodyB = bodyIds[i32(row.b)];
    def.usesFrameOffset = usesFrameOffset;
  }
}

/**
 * Puts the bodies at their rest poses.
 *
 * @param root The position of the model's root in the world, and its rotation.
 */
export function queueRestPoses(
  queue: Packet,
  world: i32,
  bodies: Records<BodyRow>,
  ids: List<i32>,
  root: Records<Doubles>,
): void {
  const work = scratchRecord<BodyRow>();
  for (let i = 0; i < bodies.length; i++) {
    work.position = bodies[i].position;
    work.position.rotate(root[1], 1);
    work.position.setSum(work.position, root[0], 1);
    work.rotation.setProduct(root[1], 1, bodies[i].rotation);
    const pose = changetype<Transform>(
      queueCommand(queue, CommandKind.PlaceBody, world, ids[i], offsetof<Transform>()),
    );
    pose.position = work.position.narrow();
    pose.rotation = work.rotation.narrow();
  }
}
